// Stepping a world for a slice of time, without reading the clock at every generation.
#pragma once

#include "life/world.h"
#include "system/clock.h"

// How many generations to take at once. It starts as {0}, and must be set to that again whenever
// the world is changed by other means, since its generations may then cost anything.
typedef struct Pace {
    int64_t stride;
} Pace;

typedef struct Advance {
    int64_t generations;
    int64_t spent_ns;
    bool full; // the world stopped at its memory limit
} Advance;

// Advances by at least one of the generations, and by no more than fit in about a slice.
Advance pace_advance(Pace *pace, World *world, const Clock *clock, int64_t generations);
