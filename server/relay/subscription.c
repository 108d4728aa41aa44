// Making a relay's frames from the mirror.
#include "relay/subscription.h"

#include "base/memory.h"
#include "channel/watchlist.h"
#include "relay/frame_codec.h"
#include "relay/records.h"

#include <stdlib.h>

typedef struct ViewChange {
    int64_t connection, from_frame;
    View view;
} ViewChange;

// Level 0, or the levels above it. The mirror has each as of a frame of its own, and a view may
// change here only once it has there.
typedef struct Levels {
    Watchlist *watchlist;
    Buffer changes; // ViewChanges, oldest first
    int64_t frame;  // the last that was looked at
} Levels;

struct Subscription {
    Subscriber subscriber;
    Link *link;
    int64_t replica;
    const Views *views;
    Levels near, far;
    bool awaits_round;
    int64_t epoch, presence_version;
};

static Record make_record(const Subscription *self, RecordKind kind, int64_t number) {
    return (Record){.kind = kind, .id = self->replica, .number = number};
}

// Views

void subscription_watch(Subscription *self, int64_t connection, View view, int64_t from_frame) {
    ViewChange near = {connection, from_frame, view.level == 0 ? view : (View){0}};
    ViewChange far = {connection, from_frame, view.level > 0 ? view : (View){0}};
    buffer_append(&self->near.changes, &near, sizeof near);
    buffer_append(&self->far.changes, &far, sizeof far);
}

// Returns whether the mirror has moved on.
static bool catch_up(Levels *levels, int64_t frame) {
    if (frame == levels->frame)
        return false;
    levels->frame = frame;
    const ViewChange *changes = (const ViewChange *)(void *)levels->changes.data;
    size_t count = 0;
    for (; count < levels->changes.length / sizeof *changes && changes[count].from_frame <= frame;
         count++)
        watchlist_watch(levels->watchlist, changes[count].connection, changes[count].view);
    buffer_drop_front(&levels->changes, count * sizeof *changes);
    return true;
}

// Presence

static void send_seat(void *context, const SeatNews *news) {
    Subscription *self = context;
    uint64_t mark = link_put(self->link, make_record(self, RECORD_SEAT, news->player));
    link_extend(self->link, mark, &(SeatPlace){(uint32_t)news->seat, news->part},
                sizeof(SeatPlace));
    link_extend(self->link, mark, news->text, news->length);
}

static void send_presence(Subscription *self) {
    const Presence *presence = views_presence(self->views);
    int64_t since = self->presence_version;
    self->presence_version = presence_visit_news(presence, since, send_seat, self);
    if (self->presence_version != since)
        link_put(self->link, make_record(self, RECORD_ONLINE, (int64_t)presence_online(presence)));
}

// Frames

void subscription_send_epoch(Subscription *self) {
    if (self->epoch == views_epoch(self->views))
        return;
    self->epoch = views_epoch(self->views);
    link_put(self->link, make_record(self, RECORD_EPOCH, self->epoch));
}

static void add_frame(Subscription *self, uint64_t mark, const Moment *moment, bool has_near,
                      bool has_far) {
    ChunkSource source = mirror_source(views_mirror(self->views));
    Frame *frame = memory_alloc(sizeof *frame);
    *frame = (Frame){.number = moment->frame,
                     .epoch = moment->epoch,
                     .generation = moment->generation,
                     .population = moment->population};
    if (has_near)
        watchlist_add_near_views(self->near.watchlist, &source, frame);
    if (has_far)
        watchlist_add_far_views(self->far.watchlist, &source, frame);
    frame_encode(frame, self->link, mark);
    frame_destroy(frame);
}

static void send_news(void *context) {
    Subscription *self = context;
    if (self->awaits_round)
        return;
    subscription_send_epoch(self);
    send_presence(self);
    const Moment *near = mirror_moment(views_mirror(self->views), 0);
    const Moment *far = mirror_moment(views_mirror(self->views), 1);
    if (!catch_up(&self->near, near->frame))
        return;
    bool has_far = catch_up(&self->far, far->frame) && watchlist_has_far_views(self->far.watchlist);
    // An older frame for the far levels says nothing of level 0, so no feed may run between the
    // two.
    uint64_t mark = link_put(self->link, make_record(self, RECORD_FRAME, views_seq(self->views)));
    if (has_far && far->frame != near->frame)
        add_frame(self, mark, far, false, true);
    add_frame(self, mark, near, true, has_far && far->frame == near->frame);
    self->awaits_round = true;
}

void subscription_note_frame_done(Subscription *self, int64_t frame) {
    if (frame != self->near.frame)
        return;
    self->awaits_round = false;
    send_news(self);
}

// Its life

Subscription *subscription_create(Link *link, int64_t replica, Audience *audience) {
    Subscription *self = memory_alloc(sizeof *self);
    *self = (Subscription){.subscriber.wake = {send_news, self},
                           .link = link,
                           .replica = replica,
                           .views = audience_views(audience),
                           .near.watchlist = watchlist_create(),
                           .far.watchlist = watchlist_create()};
    audience_add_subscriber(audience, &self->subscriber);
    return self;
}

void subscription_destroy(Subscription *self) {
    if (!self)
        return;
    audience_remove_subscriber(&self->subscriber);
    watchlist_destroy(self->near.watchlist);
    watchlist_destroy(self->far.watchlist);
    buffer_free(&self->near.changes);
    buffer_free(&self->far.changes);
    free(self);
}
