// A feed: one connection's view, and how far its frames have got.
//
// A feed has no queue. When its client can take another message, that is built from what the client
// holds to the mirror's newest.
//
// A pan is first asked, then watched by the board, then shown. Only one is watched at a time, and
// later ones replace each other meanwhile, so a client pans no faster than it takes the results.
#pragma once

#include "view/update.h"
#include "view/views.h"

typedef struct Feed Feed;

// Has the board watch this view in place of the last. feed_note_watched() is to follow.
typedef void Watcher(void *owner, View view, int64_t serial);

Feed *feed_create(Views *views, Address address, Watcher *watch, void *owner);
void feed_destroy(Feed *feed);

// For the room.

// It gives the pan its serial. An empty view ends the frames. An admin's is under no limit but its
// own size.
bool feed_pan(Feed *feed, Pan pan, bool is_admin, Error *error);
void feed_end(Feed *feed);
void feed_note_watched(Feed *feed, int64_t serial, int64_t from_frame);
// Whether it is a frame that was sent and has not yet been reported.
bool feed_awaits_report(const Feed *feed, int64_t frame);
void feed_note_drawn(Feed *feed, int64_t frame);
// Call it once after each frame. It suspends a costly view whose client is behind.
void feed_review(Feed *feed);

// Where a feed must have got to before an ack may follow. {0} is anywhere.
typedef struct FeedMark {
    int64_t pan_serial;
    int64_t frame;
} FeedMark;

FeedMark feed_mark(const Feed *feed, int64_t frame);
bool feed_has_reached(const Feed *feed, FeedMark mark);

// For whoever writes to the client.

typedef enum FeedDue {
    FEED_NOTHING,
    FEED_WATCH, // feed_begin_watch(), once the client can be written to and can pay
    FEED_FRAME, // feed_build()
} FeedDue;

// It may move the feed past frames that change nothing for it. `hears_reports` is false while the
// client's `drawn` cannot arrive.
FeedDue feed_due(Feed *feed, bool hears_reports, int64_t now_ns);
// Returns how many zones the view has.
int64_t feed_begin_watch(Feed *feed, int64_t now_ns);
// Builds the next frame into an empty message, and returns how many it skipped.
int64_t feed_build(Feed *feed, Message *message, int64_t now_ns);
// After each fragment of that message. `is_throttled` if the next must wait for bandwidth.
void feed_note_fragment(Feed *feed, Fragment fragment, bool is_throttled);

// Starts to bring it into the cache.
void feed_prefetch(const Feed *feed);
