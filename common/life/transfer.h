// Copies one engine's cells into another, a few chunks at a time. Edits in between must go to both.
#pragma once

#include "life/engine.h"
#include "life/meter.h"

#define TRANSFER_CHUNK_EFFORT 1000.0

// Starts as {0}, with nothing to do.
typedef struct Transfer {
    Point *positions;
    size_t count, capacity, done;
} Transfer;

void transfer_begin(Transfer *transfer, Engine *from, Rect area);
void transfer_free(Transfer *transfer);

// Ends as STEP_DONE once all is copied, and as STEP_MEMORY_FULL if `to` passes `max_bytes`.
StepEnd transfer_run(Transfer *transfer, Engine *from, Engine *to, size_t max_bytes,
                     EffortMeter *meter);
