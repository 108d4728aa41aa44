// A feed's pans, marks, pacing and suspension.
#include "view/feed.h"

#include "base/memory.h"
#include "view/pacer.h"

#include <stdlib.h>

// A client that has begun no frame for this long is behind.
#define WASTED_FRAMES_NS (250 * MILLISECOND_NS)

struct Feed {
    Views *views;
    Pan asked, watched;
    int64_t watched_from; // the first frame that covers the watched view; 0 until the board says
    Holding shown;
    int64_t progress_ns; // when it last began a frame or a watch
    bool is_sending, is_throttled;
    bool is_suspended;
    Pacer pacer;

    Address address;
    WatchShare share;
    Watcher *watch;
    void *owner;
};

Feed *feed_create(Views *views, Address address, Watcher *watch, void *owner) {
    Feed *feed = memory_alloc(sizeof *feed);
    *feed = (Feed){.views = views, .address = address, .watch = watch, .owner = owner};
    views_count_feeds(views, 1);
    return feed;
}

void feed_destroy(Feed *feed) {
    feed_end(feed);
    views_count_feeds(feed->views, -1);
    free(feed);
}

void feed_prefetch(const Feed *feed) {
    memory_prefetch(feed, offsetof(Feed, address));
}

static int64_t read_clock(const Feed *feed) {
    return clock_now_ns(&views_config(feed->views)->clock);
}

static bool has_view(const Pan *pan) {
    return !rect_is_empty(pan->view.positions);
}

static const Moment *moment_of(const Feed *feed, const Pan *pan) {
    return mirror_moment(views_mirror(feed->views), pan->view.level);
}

// Pans

static void recount(Feed *feed) {
    watch_limits_count(views_config(feed->views)->limits, feed->address, &feed->share,
                       feed->asked.view, feed->watched.view,
                       feed->asked.serial == feed->shown.pan.serial);
}

static void watch_nothing(Feed *feed) {
    bool was_watched = has_view(&feed->watched);
    feed->shown.pan.view = (View){0};
    feed->watched = feed->shown.pan;
    recount(feed);
    if (was_watched)
        feed->watch(feed->owner, (View){0}, feed->asked.serial);
}

void feed_end(Feed *feed) {
    feed->asked = feed->shown.pan = (Pan){.serial = feed->asked.serial + 1};
    pacer_reset(&feed->pacer);
    watch_nothing(feed);
}

bool feed_pan(Feed *feed, Pan pan, bool is_admin, Error *error) {
    WatchLimits limits = views_config(feed->views)->limits;
    if (!is_admin && !watch_limits_check(limits, feed->address, feed->share, pan.view, error))
        return false;
    if (!has_view(&pan)) {
        feed_end(feed);
        return true;
    }
    pan.serial = feed->asked.serial + 1;
    feed->asked = pan;
    recount(feed);
    return true;
}

static bool needs_watch(const Feed *feed) {
    return feed->asked.serial > feed->watched.serial &&
           feed->watched.serial == feed->shown.pan.serial;
}

int64_t feed_begin_watch(Feed *feed, int64_t now_ns) {
    feed->is_suspended = false;
    feed->progress_ns = now_ns;
    feed->watched = feed->asked;
    feed->watched_from = 0;
    recount(feed);
    feed->watch(feed->owner, feed->watched.view, feed->watched.serial);
    return watch_zone_count(feed->watched.view);
}

void feed_note_watched(Feed *feed, int64_t serial, int64_t from_frame) {
    if (serial == feed->watched.serial)
        feed->watched_from = from_frame;
}

static bool is_watched_by(const Feed *feed, const Moment *moment) {
    return feed->watched.serial > feed->shown.pan.serial && feed->watched_from > 0 &&
           moment->frame >= feed->watched_from;
}

// That of its next frame.
static const Pan *next_pan(const Feed *feed) {
    return is_watched_by(feed, moment_of(feed, &feed->watched)) ? &feed->watched : &feed->shown.pan;
}

// Marks and reports

FeedMark feed_mark(const Feed *feed, int64_t frame) {
    return has_view(&feed->asked) ? (FeedMark){feed->asked.serial, frame} : (FeedMark){0};
}

bool feed_has_reached(const Feed *feed, FeedMark mark) {
    return !has_view(&feed->asked) ||
           (feed->shown.pan.serial >= mark.pan_serial && feed->shown.moment.frame >= mark.frame);
}

bool feed_awaits_report(const Feed *feed, int64_t frame) {
    return pacer_awaits(&feed->pacer, frame);
}

void feed_note_drawn(Feed *feed, int64_t frame) {
    pacer_note_drawn(&feed->pacer, frame, read_clock(feed));
}

// Frames

static bool has_news(Feed *feed, const Pan *pan) {
    if (pan == &feed->watched)
        return true;
    // While a zoomed-out view waits for its first frame, the one that it replaces is unwatched.
    return has_view(pan) && !is_watched_by(feed, moment_of(feed, pan)) &&
           update_is_needed(&feed->shown, views_mirror(feed->views), views_presence(feed->views));
}

FeedDue feed_due(Feed *feed, bool hears_reports, int64_t now_ns) {
    const Pan *pan = next_pan(feed);
    bool has_frame = has_news(feed, pan);
    if (feed->shown.pan.paced && hears_reports && !pacer_is_open(&feed->pacer, now_ns))
        return FEED_NOTHING;
    if (needs_watch(feed)) {
        bool must_wait =
            feed->is_suspended && !views_may_resume(feed->views) && view_is_wide(feed->asked.view);
        return must_wait ? FEED_NOTHING : FEED_WATCH;
    }
    // After the status of a new epoch, a frame of the old one would only confuse.
    if (!has_frame || moment_of(feed, pan)->epoch != views_epoch(feed->views))
        return FEED_NOTHING;
    return FEED_FRAME;
}

int64_t feed_build(Feed *feed, Message *message, int64_t now_ns) {
    const Pan *pan = next_pan(feed);
    bool is_first = pan == &feed->watched;
    int64_t skipped = moment_of(feed, pan)->frame_before - feed->shown.moment.frame;
    if (!feed->shown.pan.paced)
        pacer_reset(&feed->pacer);
    pacer_begin_frame(&feed->pacer, now_ns);
    update_build(&feed->shown, pan, &feed->pacer, views_mirror(feed->views),
                 views_presence(feed->views), message);
    feed->progress_ns = now_ns;
    if (is_first)
        recount(feed);
    return is_first ? 0 : number_max(skipped, 0);
}

// Suspending

static void suspend(Feed *feed) {
    feed->is_suspended = true;
    feed->asked.serial++;
    watch_nothing(feed);
    views_note_suspension(feed->views);
}

// Whether it could have been sent the frame before the newest, and was not.
static bool has_missed_frame(const Feed *feed) {
    int64_t frame = moment_of(feed, &feed->watched)->frame_before;
    if (!has_view(&feed->shown.pan))
        return feed->watched_from > 0 && feed->watched_from <= frame;
    return feed->shown.moment.frame < frame;
}

static bool is_behind(const Feed *feed) {
    if (feed->is_sending && feed->is_throttled)
        return true;
    return (feed->is_sending || has_missed_frame(feed)) &&
           read_clock(feed) - feed->progress_ns >= WASTED_FRAMES_NS;
}

void feed_review(Feed *feed) {
    if (view_is_wide(feed->watched.view) && is_behind(feed) &&
        views_is_costly(feed->views, feed->watched.view))
        suspend(feed);
}

void feed_note_fragment(Feed *feed, Fragment fragment, bool is_throttled) {
    pacer_add_bytes(&feed->pacer, fragment.length);
    feed->is_sending = !fragment.last;
    feed->is_throttled = is_throttled;
}
