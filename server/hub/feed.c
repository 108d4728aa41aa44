// A feed: one connection's view, and how far its frames have got.
#include "hub/feed.h"

#include <inttypes.h>
#include <string.h>

// Pans

bool feed_view_of(const Request *pan, View *view, Error *error) {
    *view = (View){(int)pan->level, rect_coarsen(pan->area, CHUNK_SHIFT + (int)pan->level)};
    bool packed = pan->encoding == ENCODING_PACKED;
    int64_t limit = packed ? MAX_PACKED_VIEW_PIXELS : MAX_CELLS_VIEW_AREA;
    Rect pixels = rect_refine(view->positions, CHUNK_SHIFT);
    if (rect_is_empty(pixels) || pixels.w <= limit / pixels.h)
        return true;
    return error_set(
        error, ERROR_TOO_LARGE,
        "the view is %" PRId64 " x %" PRId64 " once widened, and the limit is %" PRId64 " %s",
        pixels.w, pixels.h, limit,
        packed ? "pixels; ask for a higher level" : "cells; the packed encoding allows more");
}

int64_t view_zone_count(View view) {
    Rect zones = rect_coarsen(view.positions, ZONE_SHIFT);
    return zones.w * zones.h;
}

int64_t view_large_zones(View view) {
    return view.positions.w * view.positions.h > SMALL_VIEW_CHUNKS ? view_zone_count(view) : 0;
}

bool view_is_sprawling(View view) {
    return view_zone_count(view) > SPRAWLING_VIEW_ZONES;
}

void feed_ask(Feed *feed, const Request *pan, View view) {
    feed->asked = (Pan){
        .serial = feed->asked.serial + 1,
        .view = view,
        .encoding = (Encoding)pan->encoding,
        .paced = pan->paced,
        .presence = pan->presence,
    };
}

void feed_end(Feed *feed) {
    feed->asked = feed->watched = feed->shown = (Pan){.serial = feed->asked.serial + 1};
    pacer_reset(&feed->pacer);
}

bool feed_needs_watch(const Feed *feed) {
    return feed->asked.serial > feed->watched.serial && feed->watched.serial == feed->shown.serial;
}

const Pan *feed_begin_watch(Feed *feed, int64_t now_ns) {
    feed->is_back_from_rest = feed->is_resting;
    feed->is_resting = false;
    feed->progress_ns = now_ns;
    feed->watched = feed->asked;
    feed->watched_from = 0;
    return &feed->watched;
}

void feed_note_watched(Feed *feed, int64_t serial, int64_t from_frame) {
    if (serial == feed->watched.serial)
        feed->watched_from = from_frame;
}

static bool is_watched_by(const Feed *feed, const Moment *moment) {
    return feed->watched.serial > feed->shown.serial && feed->watched_from > 0 &&
           moment->frame >= feed->watched_from;
}

bool feed_can_show_watched(const Feed *feed, const Mirror *mirror) {
    return is_watched_by(feed, mirror_moment(mirror, feed->watched.view));
}

static const Pan *next_pan(const Feed *feed, const Mirror *mirror) {
    return feed_can_show_watched(feed, mirror) ? &feed->watched : &feed->shown;
}

const Moment *feed_next_moment(const Feed *feed, const Mirror *mirror) {
    return mirror_moment(mirror, next_pan(feed, mirror)->view);
}

// Progress

FeedMark feed_mark(const Feed *feed, int64_t frame) {
    return feed_has_view(feed) ? (FeedMark){feed->asked.serial, frame} : (FeedMark){0};
}

bool feed_has_reached(const Feed *feed, FeedMark mark) {
    return !feed_has_view(feed) ||
           (feed->shown.serial >= mark.pan_serial && feed->frame >= mark.frame);
}

bool feed_has_news(Feed *feed, const FeedSource *source) {
    const Mirror *mirror = source->mirror;
    if (feed_can_show_watched(feed, mirror))
        return true;
    // While a zoomed-out view waits for its first frame, the one that it replaces is unwatched.
    const Moment *now = mirror_moment(mirror, feed->shown.view);
    if (rect_is_empty(feed->shown.view.positions) || is_watched_by(feed, now))
        return false;
    if (feed->shown.presence && feed->presence_version < source->presence->announced)
        return true;
    if (feed->frame == now->frame)
        return false;
    if (feed->generation != now->generation || feed->population != now->population ||
        feed->epoch != now->epoch || feed->frame < mirror->horizon ||
        mirror_has_changed(mirror, feed->shown.view, feed->frame))
        return true;
    feed->frame = now->frame;
    return false;
}

// Resting

bool feed_has_missed(const Feed *feed, int64_t frame) {
    if (rect_is_empty(feed->shown.view.positions))
        return feed->watched_from > 0 && feed->watched_from <= frame;
    return feed->frame < frame;
}

void feed_rest(Feed *feed) {
    feed->is_resting = true;
    feed->asked.serial++;
    feed->shown.view = (View){0};
    feed->watched = feed->shown;
}

// Building frames

// What the client holds, and the message that brings it up to date.
typedef struct Update {
    Rect held; // positions; none if a snapshot is being built
    int64_t held_frame;
    ChunkForm form; // for add_cells()
    bool too_far_behind;
    Message *message;
} Update;

static void add_packed(void *context, ChunkVersion *chunk) {
    const Update *update = context;
    if (!rect_has_point(update->held, chunk->position)) {
        if (chunk->image)
            message_add_chunk(update->message, chunk, FORM_PACKED_WHOLE);
    } else if (chunk->since > update->held_frame) {
        bool holds_before = chunk->before && chunk->before_since <= update->held_frame;
        message_add_chunk(update->message, chunk,
                          holds_before ? FORM_PACKED_CHANGE : FORM_PACKED_WHOLE);
    }
}

static void add_cells(void *context, ChunkVersion *chunk) {
    const Update *update = context;
    if (update->form == FORM_CELLS_DIED ? chunk->before : chunk->image)
        message_add_chunk(update->message, chunk, update->form);
}

static void check_one_step_behind(void *context, ChunkVersion *chunk) {
    Update *update = context;
    update->too_far_behind |= chunk->before_since > update->held_frame;
}

static bool needs_snapshot(const Feed *feed, const Pan *pan, const Mirror *mirror) {
    const Pan *shown = &feed->shown;
    if (rect_is_empty(shown->view.positions) ||
        feed->epoch != mirror_moment(mirror, pan->view)->epoch || feed->frame < mirror->horizon ||
        pan->encoding != shown->encoding)
        return true;
    if (pan->encoding == ENCODING_PACKED)
        return pan->view.level != shown->view.level || pan->presence != shown->presence;
    if (pan->serial != shown->serial)
        return true;
    // The cells encoding cannot replace one chunk, and only a chunk's last change is kept.
    Update update = {.held_frame = feed->frame};
    mirror_visit(mirror, pan->view, feed->frame, check_one_step_behind, &update);
    return update.too_far_behind;
}

static void add_chunks(const Feed *feed, const FrameHead *head, View view, const Mirror *mirror,
                       Message *message) {
    Update update = {.held_frame = feed->frame, .message = message};
    if (head->encoding == ENCODING_PACKED) {
        update.held = head->snapshot ? (Rect){0} : feed->shown.view.positions;
        mirror_visit(mirror, view, head->view ? 0 : feed->frame, add_packed, &update);
    } else if (head->snapshot) {
        update.form = FORM_CELLS_WHOLE;
        mirror_visit(mirror, view, 0, add_cells, &update);
    } else {
        update.form = FORM_CELLS_BORN;
        mirror_visit(mirror, view, feed->frame, add_cells, &update);
        buffer_append_text(&message->own, FRAME_DIED_LIST);
        message_add_own(message);
        update.form = FORM_CELLS_DIED;
        mirror_visit(mirror, view, feed->frame, add_cells, &update);
    }
}

int64_t feed_build(Feed *feed, const FeedSource *source, Message *message, int64_t now_ns) {
    const Mirror *mirror = source->mirror;
    Pan pan = *next_pan(feed, mirror);
    const Moment *now = mirror_moment(mirror, pan.view);
    bool panned = pan.serial != feed->shown.serial;
    if (!feed->shown.paced)
        pacer_reset(&feed->pacer);

    FrameHead head = {
        .snapshot = needs_snapshot(feed, &pan, mirror),
        .encoding = pan.encoding,
        .generation = now->generation,
        .population = now->population,
        .number = pacer_begin_frame(&feed->pacer, now_ns),
    };
    head.view = head.snapshot || panned ? &pan.view : NULL;
    frame_text_head(&message->own, &head);
    message_add_own(message);

    add_chunks(feed, &head, pan.view, mirror, message);

    buffer_append_text(&message->own, FRAME_LIST_END);
    if (pan.presence && (head.snapshot || feed->presence_version < source->presence->announced))
        feed->presence_version = presence_write(
            source->presence, head.snapshot ? 0 : feed->presence_version, &message->own);
    buffer_append_text(&message->own, FRAME_END);
    message_add_own(message);

    int64_t skipped = panned ? 0 : number_max(now->frame_before - feed->frame, 0);
    feed->shown = pan;
    feed->progress_ns = now_ns;
    feed->frame = now->frame;
    feed->epoch = now->epoch;
    feed->generation = now->generation;
    feed->population = now->population;
    return skipped;
}
