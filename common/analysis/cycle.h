// Runs cells alone to see whether they recur. Each different arrangement is run only once.
#pragma once

#include "analysis/species.h"

// How one arrangement of cells recurs.
typedef struct Cycle {
    size_t number; // in order of finding, from 0
    Species species;
    Canon canon;
    int64_t *populations; // of each phase
    // From the arrangement's first cell: a box that holds the object for ever, if it moves steadily
    // at the object's speed.
    Rect reach;
    bool on_grid; // whether it recurs only where it is, with the help of the grid's edges
} Cycle;

// A periodic object in its place.
typedef struct Object {
    const Cycle *cycle;
    CellList cells;     // the cycle's arrangement, whole across any seam
    int64_t generation; // in which it has those cells
    Rect place;         // its bounds in the generation of the census
} Object;

// The cycles that an analysis has found.
typedef struct Cycles Cycles;

Cycles *cycles_create(Analysis *analysis);
void cycles_destroy(Cycles *cycles);
Analysis *cycles_analysis(const Cycles *cycles);

// Whether the cells recur within `max_period` generations, as far as memory and budget show. If
// so it fills in the object, all but its place, and the caller frees its cells.
bool cycles_find(Cycles *cycles, const CellList *cells, int64_t generation, int64_t max_period,
                 Object *object);

// The object's cells on the grid in any generation, past or future, had it always been alone.
// False for want of memory or budget.
bool cycles_predict(Cycles *cycles, const Object *object, int64_t generation, CellList *cells);
