// A naive, coloured Game of Life to check the engine against. It shares none of the engine's code:
// it keeps a table of live cells, and steps them one at a time.
#pragma once

#include "life/world.h"

typedef struct Reference Reference;

typedef struct ReferenceCell {
    Point at;
    int color;
    int state;
} ReferenceCell;

// At generation 0.
Reference *reference_create(const Rule *rule);
void reference_destroy(Reference *reference);

// These five mean what they do for a world.
void reference_set_boundaries(Reference *reference, const Boundaries *boundaries);
void reference_set_rule(Reference *reference, const Rule *rule);
void reference_set(Reference *reference, Point cell, int color);
void reference_erase(Reference *reference, Rect area);
int reference_get(const Reference *reference, Point cell);

// 0 if it is dead.
int reference_get_state(const Reference *reference, Point cell);
// Like reference_set(), but a cell whose state the rule lacks is dead.
void reference_set_state(Reference *reference, Point cell, int color, int state);

// Leaves the cells as they are. It matters only to B0 rules.
void reference_set_generation(Reference *reference, int64_t generation);
void reference_step(Reference *reference, int64_t generations);

int64_t reference_population(const Reference *reference);
Rect reference_bounds(const Reference *reference);
// Walks the live cells: `for (size_t at = 0; (cell = reference_next(reference, &at));)`.
const ReferenceCell *reference_next(const Reference *reference, size_t *at);

// A new reference with one cell for each pixel of the next level's summary.
Reference *reference_halve(const Reference *reference);

// Whether the world's chunks of `level` hold exactly these cells, in these colours and states. If
// not, it prints the first difference to standard error.
bool reference_matches(const Reference *reference, World *world, int level);
