// A handle to each part of one room, and to what the process lends it. Each part keeps its own
// state.
#pragma once

#include "room/credentials.h"
#include "room/players.h"
#include "room/transcript.h"
#include "room/uplink.h"
#include "view/audience.h"

// How a room reaches the site that it is in.
typedef struct Host {
    void *context;
    // Looks at a request that would make a board, a sandbox or a template, as it arrives. Returns
    // false with the command's error set.
    bool (*admit)(void *context, Command *command);
    // Takes over a command that is AT_SITE, even if it has failed, until room_answer().
    void (*take)(void *context, Command *command);
    // Is shown each event of the board's.
    void (*hear)(void *context, const Event *event);
} Host;

typedef struct RoomParts {
    Clock clock;
    Log log;
    Limiter *limiter;
    Credentials *credentials;
    Host host;
    bool is_main;
    Digest *template_token; // in the copy of a template

    Uplink *uplink;
    AccessList *access; // a copy of the board's
    Players *players;
    Transcript *transcript;
    Audience *audience;
    struct Members *members;
    struct Speech *speech;
} RoomParts;

static inline Presence *room_parts_presence(const RoomParts *room) {
    return views_presence(audience_views(room->audience));
}

static inline BoardTokens room_parts_tokens(const RoomParts *room) {
    return (BoardTokens){room->access, room->template_token,
                         uplink_status(room->uplink)->is_sandbox};
}
