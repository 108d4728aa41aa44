// Stepping a world while a line on the terminal shows how far it has come.
#pragma once

#include "life/world.h"
#include "system/clock.h"

#include <stdio.h>

// The line appears only once the run has taken a while.
typedef struct Progress {
    Clock clock;
    FILE *terminal;     // NULL for no line
    double done, total; // in generations
    int64_t began_ns, next_draw_ns, stepping_ns;
    bool is_drawn;
} Progress;

Progress progress_begin(Clock clock, FILE *terminal, double total_generations);
// As world_advance(), for any part of the total.
StepEnd progress_advance(Progress *progress, World *world, int64_t generations);
// Wipes the line, and returns the time that the stepping alone took.
int64_t progress_end(const Progress *progress);
