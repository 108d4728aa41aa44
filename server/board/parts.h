// A handle to each part of one board. Each part keeps its own state, and calls only those above it
// in this list.
#pragma once

#include "channel/access_list.h"
#include "channel/command.h"
#include "store/store.h"
#include "system/clock.h"

typedef struct Parts {
    Clock clock;
    Log log;
    Store *store; // for whoever has RESOURCE_STORE
    AccessList *access;
    struct Commons *commons; // NULL on the main board
    struct Billing *billing;
    struct Game *game;
    struct Events *events;
    struct Scheduler *scheduler;
    struct Committer *committer;
    struct Timeline *timeline;
    struct Tick *tick;
    struct Listing *listing;
    struct BoardQuota *quota;
    struct Publisher *publisher;
    struct Replies *replies;
    struct Batch *batch;
    struct Parser *parser;
    struct OverviewCache *overview;
    struct PictureCache *pictures;
} Parts;

// Does a command, or begins to. The table in handlers.c says what it must wait for.
typedef Outcome Handler(const Parts *parts, Command *command);

static inline int64_t parts_now_ns(const Parts *parts) {
    return clock_now_ns(&parts->clock);
}
