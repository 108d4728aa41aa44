// What a board does for its store unasked: it syncs the status, makes checkpoints, tidies, and
// tries a failed disk again. Each is a task that writes on the store's worker, so that none of it
// holds up the tick.
#pragma once

#include "board/parts.h"

typedef struct Maintenance Maintenance;

Maintenance *maintenance_create(const Parts *parts);
// Its tasks have ended by now.
void maintenance_destroy(Maintenance *self);

// Starts the tasks that are due, and returns when the next is.
int64_t maintenance_work(Maintenance *self);
// Makes a checkpoint now, if waking would otherwise keep a visitor waiting. The board has no
// threads and no tasks by now.
void maintenance_checkpoint_at_sleep(Maintenance *self);
