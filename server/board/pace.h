// Stepping a world for a slice of time.
#pragma once

#include "life/world.h"
#include "system/clock.h"

typedef struct Advance {
    int64_t generations; // a long leap may take many slices, and have none to show until its last
    int64_t spent_ns;
    StepEnd end;
    bool full; // it ended at one of the world's limits
} Advance;

// Works towards that many generations for about `slice_ns`.
Advance pace_advance(World *world, const Clock *clock, int64_t generations, int64_t slice_ns);

// Fails, and says which, if a step ended because a count would no longer be exact.
bool pace_check_counts(StepEnd end, Error *error);
