// A peer: how a room reaches a connection, whether that is in this process or at a relay.
#pragma once

#include "protocol/notice.h"
#include "system/limits.h"
#include "view/audience.h"
#include "view/shared_text.h"

// What a connection must know of its member.
typedef struct Standing {
    int64_t player;
    size_t commands; // that the board has yet to answer
    bool is_admin;
    bool must_wait; // before it sends more, however few those are
} Standing;

// Whether to stop reading from a connection that also has so many texts unsent.
static inline bool standing_pauses_reading(const Standing *standing, size_t unsent,
                                           bool is_paused) {
    return standing->must_wait ||
           standing->commands + unsent >= (is_paused ? MAX_BACKLOG / 2 : MAX_BACKLOG);
}

// None of these ends the member, so any may be called while walking the members. Once it is
// closing, a connection drops what it is sent.
typedef struct Peer {
    // It has a view only between these two. The watcher is called with `owner`.
    void (*enter)(void *connection, Audience *audience, Watcher *watch, void *owner);
    void (*leave)(void *connection);
    void (*update)(void *connection, Standing standing);

    // The peer adds a hold of its own on a text. Unless `frame` is ABSENT, this one follows the
    // first frame of the present view that has at least that number.
    void (*send)(void *connection, SharedText *text, int64_t frame);
    // These two may be left out for a client that is behind.
    void (*send_status)(void *connection, SharedText *text);
    void (*send_progress)(void *connection, SharedText *text);
    void (*refuse)(void *connection, const char *id, const Error *error);
    void (*close)(void *connection, CloseCode code, const char *reason);
    bool (*is_closing)(const void *connection);
    bool (*has_paused_reading)(const void *connection);

    // As those of a feed.
    bool (*pan)(void *connection, Pan pan, bool is_admin, Error *error);
    void (*note_watched)(void *connection, View view, int64_t serial, int64_t from_frame);
    bool (*awaits_report)(const void *connection, int64_t frame);
    void (*note_drawn)(void *connection, int64_t frame);
} Peer;
