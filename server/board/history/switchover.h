// The one transaction in which a store's present is replaced by another. A crash before it leaves
// only images that nothing refers to.
#pragma once

#include "board/history/replay.h"

#define MAX_NEW_CHECKPOINTS 32

// All that it writes, so that the store's worker can do so alone.
typedef struct Switchover {
    int64_t old_image;     // becomes an automatic save, unless it is 0
    char saved[NAME_SIZE]; // the name of that save, once it is written
    bool frees_space;      // so it may use the store's reserve
    // How the new present was reached in the same game, or NULL if it begins a new one.
    const Route *route;
    int64_t last_kept_seq;
    // Those made on the way, and then that of the new present.
    Checkpoint checkpoints[MAX_NEW_CHECKPOINTS];
    size_t checkpoint_count;
    Entry mark;
    Status status;
} Switchover;

bool switchover_write(Switchover *switchover, Store *store, Error *error);
