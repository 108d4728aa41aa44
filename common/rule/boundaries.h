// A world's boundaries: the arena that its cells keep to, and the walls that part them.
//
// Nothing lives outside the arena. To a cell inside a wall all those outside it are dead, and the
// other way round, so the inside runs as a bounded plane would. That holds across a grid's seams
// too.
#pragma once

#include "cells/geometry.h"

#include <stddef.h>

enum {
    MAX_WALLS = 64 // a set of them is a 64-bit mask
};

// {0} is the open plane.
typedef struct Boundaries {
    Rect arena; // {0} for none
    size_t wall_count;
    Rect walls[MAX_WALLS]; // they may touch, but not overlap
} Boundaries;

static inline bool boundaries_are_open(const Boundaries *boundaries) {
    return rect_is_empty(boundaries->arena) && boundaries->wall_count == 0;
}

// The part of `area` where cells can live.
static inline Rect boundaries_clip(const Boundaries *boundaries, Rect area) {
    return rect_is_empty(boundaries->arena) ? area : rect_intersect(boundaries->arena, area);
}

bool boundaries_equal(const Boundaries *a, const Boundaries *b);
// The walls that have some of the area inside them, as a mask.
uint64_t boundaries_find_walls(const Boundaries *boundaries, Rect area);
// The same for one cell, so it has one bit at most.
static inline uint64_t boundaries_find_wall(const Boundaries *boundaries, Point cell) {
    return boundaries_find_walls(boundaries, (Rect){cell.x, cell.y, 1, 1});
}
// Whether the edge of a wall runs between any two cells of the area.
bool boundaries_divide(const Boundaries *boundaries, Rect area);
// Just those whose edges run through the area or along it.
Boundaries boundaries_around(const Boundaries *boundaries, Rect area);
