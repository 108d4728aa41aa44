// The one transaction in which a store's present is replaced by another.
#pragma once

#include "board/replay.h"

#define MAX_NEW_CHECKPOINTS 32

// All that it writes, so that the keeper can do so alone.
typedef struct Switchover {
    Job job;
    int64_t old_image; // becomes an automatic save, unless it is 0
    char saved[NAME_SIZE];
    bool frees_space; // so it may use the store's reserve
    // How the new present was reached in the same game, or NULL if it begins a new one.
    const Route *route;
    int64_t last_kept_seq;
    // Those made on the way, and then that of the new present.
    Checkpoint checkpoints[MAX_NEW_CHECKPOINTS];
    size_t checkpoint_count;
    Entry mark;
    Status status;
} Switchover;

// Adds a checkpoint of `world` after the entry `seq`.
void switchover_add_checkpoint(Board *board, Switchover *switchover, World *world, int64_t seq,
                               int64_t image, Backlog backlog);
// Has the keeper write it. `finish` follows.
void switchover_begin(Board *board, Switchover *switchover, const Command *command, World *world,
                      bool running, void (*finish)(Board *board, Job *job));
// Once that has succeeded, makes the board agree with its store. It takes the world over.
void switchover_apply(Board *board, const Switchover *switchover, World *world);
