// A feed: one connection's view, and how far its frames have got.
//
// A feed has no queue. The client holds exactly what the mirror had in the shown view at `frame`,
// and when it can take another message, that is built from there to the mirror's newest.
//
// A pan is first asked, then watched by the board, then shown. Only one is watched at a time, and
// later ones replace each other meanwhile, so a client pans no faster than it takes the results.
#pragma once

#include "hub/message.h"
#include "hub/pacer.h"
#include "hub/presence.h"

typedef struct Pan {
    int64_t serial;
    View view;
    Encoding encoding;
    bool paced;
    bool presence;
} Pan;

// Starts as {0}.
typedef struct Feed {
    Pan asked, watched, shown;
    int64_t watched_from; // the first frame that covers the watched view; 0 until the board says

    int64_t frame;
    int64_t epoch;
    int64_t generation;
    int64_t population;
    int64_t presence_version;
    int64_t progress_ns; // when it last began a frame or a watch
    bool is_resting;
    bool is_back_from_rest; // the watched view is the first since a rest
    Pacer pacer;
} Feed;

// Where a feed must have got to before an ack may follow.
typedef struct FeedMark {
    int64_t pan_serial;
    int64_t frame;
} FeedMark;

// What frames are made of.
typedef struct FeedSource {
    const Mirror *mirror;
    const Presence *presence;
} FeedSource;

// The view that a pan asks for, if it is within the limits.
bool feed_view_of(const Request *pan, View *view, Error *error);

// What watching it costs the board in each frame, whether or not anything lives there.
int64_t view_zone_count(View view);
// The same, but 0 for a view so small that it is always granted.
int64_t view_large_zones(View view);
bool view_is_sprawling(View view);
void feed_ask(Feed *feed, const Request *pan, View view);
void feed_end(Feed *feed);

static inline bool feed_has_view(const Feed *feed) {
    return !rect_is_empty(feed->asked.view.positions);
}

// Whether the board should now be told of the asked view; feed_begin_watch() says that it is.
bool feed_needs_watch(const Feed *feed);
const Pan *feed_begin_watch(Feed *feed, int64_t now_ns);
void feed_note_watched(Feed *feed, int64_t serial, int64_t from_frame);

// Whether its next frame would be the first of the watched view.
bool feed_can_show_watched(const Feed *feed, const Mirror *mirror);
// What its next frame would show.
const Moment *feed_next_moment(const Feed *feed, const Mirror *mirror);

// Whether there is a frame to send. If the newer ones change nothing for it, it passes over them.
bool feed_has_news(Feed *feed, const FeedSource *source);
// Builds that frame into an empty message, and returns how many it skipped.
int64_t feed_build(Feed *feed, const FeedSource *source, Message *message, int64_t now_ns);

// Whether it could have been sent that frame, and was not.
bool feed_has_missed(const Feed *feed, int64_t frame);
// Has the view go unwatched until the client is ready again. It then gets a snapshot.
void feed_rest(Feed *feed);

FeedMark feed_mark(const Feed *feed, int64_t frame);
bool feed_has_reached(const Feed *feed, FeedMark mark);
