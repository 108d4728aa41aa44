// A handle to each part of one room, and to what the process lends it. Each part keeps its own
// state.
#pragma once

#include "room/credentials.h"
#include "room/players.h"
#include "room/uplink.h"
#include "view/views.h"

typedef struct RoomParts {
    Clock clock;
    Log log;
    Limiter *limiter;
    Credentials *credentials;

    Uplink *uplink;
    AccessList *access; // a copy of the board's
    Players *players;
    Views *views;
    struct Members *members;
    struct Speech *speech;
} RoomParts;
