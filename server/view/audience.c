// The feeds are an array with gaps, which newcomers fill.
#include "view/audience.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    FEEDS_AT_A_TIME = 64,
    // Of a connection's own state, what waking it reads.
    CONNECTION_HOT_BYTES = 192,
};

typedef struct Place {
    Feed *feed; // NULL in a gap
    Notify wake;
    size_t next_gap; // plus one, or 0
} Place;

struct Audience {
    Views *views;
    LIST_HEAD(, Subscriber) subscribers;
    Place *places;
    size_t count, capacity;
    size_t first_gap; // plus one, or 0
    size_t round_at, round_end;
    int64_t unfinished_frame; // or 0
};

Audience *audience_create(const ViewsConfig *config) {
    Audience *audience = memory_alloc(sizeof *audience);
    audience->views = views_create(config);
    return audience;
}

void audience_destroy(Audience *audience) {
    views_destroy(audience->views);
    free(audience->places);
    free(audience);
}

Views *audience_views(const Audience *audience) {
    return audience->views;
}

size_t audience_add_feed(Audience *audience, Feed *feed, Notify wake) {
    size_t place = audience->first_gap ? audience->first_gap - 1 : audience->count++;
    audience->places =
        memory_reserve(audience->places, &audience->capacity, audience->count, sizeof(Place));
    if (audience->first_gap)
        audience->first_gap = audience->places[place].next_gap;
    audience->places[place] = (Place){.feed = feed, .wake = wake};
    return place;
}

void audience_remove_feed(Audience *audience, size_t place) {
    audience->places[place] = (Place){.next_gap = audience->first_gap};
    audience->first_gap = place + 1;
}

void audience_add_subscriber(Audience *audience, Subscriber *subscriber) {
    LIST_INSERT_HEAD(&audience->subscribers, subscriber, link);
}

void audience_remove_subscriber(Subscriber *subscriber) {
    LIST_REMOVE(subscriber, link);
}

// Rounds

// Those who come later cannot draw it out.
static void begin_round(Audience *audience) {
    for (Subscriber *each = LIST_FIRST(&audience->subscribers), *next; each; each = next) {
        next = LIST_NEXT(each, link);
        notify_call(each->wake);
    }
    audience->round_at = 0;
    audience->round_end = audience->count;
}

static bool is_in_round(const Audience *audience) {
    return audience->round_at < audience->round_end;
}

static void prefetch(const Audience *audience, size_t index) {
    if (index >= audience->round_end || !audience->places[index].feed)
        return;
    memory_prefetch(audience->places[index].wake.context, CONNECTION_HOT_BYTES);
    feed_prefetch(audience->places[index].feed);
}

static void continue_round(Audience *audience) {
    for (int woken = 0; woken < FEEDS_AT_A_TIME && is_in_round(audience);) {
        prefetch(audience, audience->round_at + 2);
        Place place = audience->places[audience->round_at++];
        if (!place.feed)
            continue;
        feed_review(place.feed);
        notify_call(place.wake);
        woken++;
    }
}

void audience_take_frame(Audience *audience, Frame *frame, int64_t seq) {
    views_take_frame(audience->views, frame, seq);
    audience->unfinished_frame = frame->number;
    begin_round(audience);
}

int64_t audience_work(Audience *audience) {
    if (!is_in_round(audience) && views_work(audience->views))
        begin_round(audience);
    continue_round(audience);
    int64_t finished = is_in_round(audience) ? 0 : audience->unfinished_frame;
    if (finished)
        audience->unfinished_frame = 0;
    return finished;
}

int64_t audience_deadline_ns(const Audience *audience) {
    if (is_in_round(audience) || audience->unfinished_frame)
        return AT_ONCE_NS;
    return views_deadline_ns(audience->views);
}
