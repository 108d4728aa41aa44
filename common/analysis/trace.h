// What is remembered of a pattern's past: its population in every generation, and its cells in two.
#pragma once

#include "analysis/cycle.h"

// The cells of one generation. There are none if they were too many to list.
typedef struct Snapshot {
    int64_t age; // generations since the pattern was given
    Rect bounds;
    CellList cells;
} Snapshot;

typedef struct Trace {
    const Pattern *pattern;
    int64_t *populations; // by age
    size_t count, capacity;
    Snapshot start, checkpoint;
} Trace;

void trace_free(Trace *trace);

// Notes the population of the next generation. False for want of memory.
bool trace_add(Trace *trace, const Analysis *analysis, int64_t population);

// The fewest generations over which the population has lately changed just as it did over those
// before. The last such change is left in *growth. Both are 0 if there is no such rhythm.
int64_t trace_find_rhythm(const Trace *trace, Analysis *analysis, int64_t *growth);

// The objects are all that there is at the latest age. This finds the first age from which that
// was so, and its cells, and sets the objects' places to what they were then. It reorders the
// objects. False for want of memory or budget.
bool trace_find_settling(const Trace *trace, Cycles *cycles, Object *objects, size_t count,
                         Snapshot *settling);
