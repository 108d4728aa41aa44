// What a board is opened with.
#pragma once

#include "life/world.h"
#include "pattern/pattern.h"
#include "system/limiter.h"
#include "system/log.h"

typedef struct BoardConfig {
    const char *folder; // exists already; NULL keeps the store in memory
    Clock clock;
    Log log;
    Limiter *limiter; // outlives the board
    int threads;      // that step the world
    size_t max_memory_bytes;
    size_t max_history_bytes;
    uint64_t seed;  // for random fills
    int64_t guests; // a Role, or ABSENT for as stored

    // How a new board begins. With `fresh`, a stored one is first kept as an automatic save.
    bool fresh;
    const Pattern *pattern; // or NULL
    const Rule *rule;       // or NULL for the pattern's
    bool demo;              // with no pattern or rule: the welcome scene, running
    int64_t interval_ms;
    bool start;
} BoardConfig;
