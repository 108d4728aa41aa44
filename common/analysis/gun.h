// Recognises a gun: a core that recurs in its place, plus spaceships that escape for good.
#pragma once

#include "analysis/parting.h"

typedef struct Gun {
    int64_t period;
    int64_t generations; // that it was run for, to be sure
    ObjectCensus emitted;
} Gun;

// The cells, which have been parted, are run on the open plane for `max_generations` at most.
bool gun_recognize(Cycles *cycles, const CellList *cells, int64_t generation,
                   const Parting *parting, int64_t max_generations, Gun *gun);
