// Parts cells into periodic objects, and clusters of the rest.
//
// The cells are tracked for 1, 2, 4 and more generations. After each such round, a group that
// recurs alone, and that was the same object at the start, becomes the owner of its starting cells.
// It keeps them even if something hits it later, unless it turns out to be part of a larger object.
#pragma once

#include "analysis/cycle.h"

#define NO_OWNER UINT32_MAX

// When to give up on cells that are not settled.
typedef struct Patience {
    int64_t generations;
    int64_t effort;
} Patience;

// What a census of that many cells gets.
Patience parting_full_patience(size_t cell_count);

typedef struct Parting {
    Object *objects;
    size_t object_count, object_capacity;
    uint32_t *owners;   // for each cell, the index of its object or NO_OWNER
    uint32_t *clusters; // for each cell, the first of those that it soon has to do with
    Rect *strays;       // around the cells without an owner in each cluster
    size_t stray_count;
    int64_t watched; // generations
    bool is_settled; // whether every cell is in an object, and no two will ever meet
} Parting;

// The first round is always tried, however little the patience. False, with a {0} parting, if
// memory or budget did not last through it.
bool parting_make(Cycles *cycles, const CellList *cells, int64_t generation, Patience patience,
                  Parting *parting);
// Takes a {0} one too.
void parting_free(Parting *parting);

// The bounds of one object's cells, which reach outside the grid if a seam cuts it. It may change
// the cells.
Rect parting_place(const Topology *topology, CellList *cells);
