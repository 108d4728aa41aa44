// What a board is opened with.
#pragma once

#include "board/site/commons.h"
#include "channel/card.h"
#include "channel/command.h"
#include "life/world.h"
#include "pattern/pattern.h"
#include "system/executor.h"
#include "system/limiter.h"
#include "system/log.h"

// The threads that all of a process's boards run on.
typedef struct BoardThreads {
    Executor *turns;
    Executor *stores;
    // Patterns are read and written on two more, so that no guest's can hold up an admin's.
    Executor *admin_patterns, *guest_patterns;
    Executor *analyses; // whose turns may take seconds
} BoardThreads;

// What a board other than the main one is made from.
typedef struct Founding {
    const Seed *seed;
    Card card;
    Digest token; // its maker's
    char title[NAME_SIZE];
    bool listed;
} Founding;

typedef struct BoardConfig {
    const char *folder; // exists already; NULL keeps the store in memory
    Clock clock;
    Log log;
    Limiter *limiter;              // outlives the board
    int threads;                   // that step the world
    const BoardThreads *executors; // outlive the board; NULL if it is run by its caller
    size_t max_memory_bytes;
    size_t max_history_bytes;
    uint64_t seed;  // for random fills
    int64_t guests; // a Role, or ABSENT for as stored
    Preset preset;  // for a board that has no settings of its own

    // These are NULL for the main board. The first three outlive the board.
    const char *name;
    Commons *commons;
    Bucket *processor_time;
    const Founding *founding; // or NULL, for one that is stored
    Address sources_address;  // which an archive counts against

    // How a new main board begins. With `fresh`, a stored one is first kept as an automatic save.
    bool fresh;
    const Pattern *pattern; // or NULL
    const Rule *rule;       // or NULL for the pattern's
    bool demo;              // with no pattern or rule: the welcome scene, running
    int64_t interval_ms;
    bool start;
} BoardConfig;
