// The grid that a rule runs on: open, or a rectangle whose edges may be joined.
#pragma once

#include "base/error.h"
#include "cells/geometry.h"

#include <stddef.h>

typedef enum GridKind {
    GRID_UNBOUNDED,
    GRID_PLANE, // dead beyond its edges
    GRID_TORUS,
    GRID_KLEIN,  // a Klein bottle: one pair of edges is twisted
    GRID_CROSS,  // a cross-surface: both are
    GRID_SPHERE, // the top joins the left, and the right joins the bottom
} GridKind;

// How two opposite edges are joined.
typedef struct Seam {
    bool twisted;
    int64_t shift; // as it is written after the edges' length
} Seam;

// A side of 0 is infinite; with both 0 the kind is GRID_UNBOUNDED.
typedef struct Grid {
    GridKind kind;
    int64_t w, h;
    Seam horizontal; // of the top and the bottom, which are w long
    Seam vertical;   // of the left and the right
} Grid;

#define GRID_MAX_SIDE INT64_C(2000000000)

// Reads what follows a rule's colon, in lower case and without spaces, into a {0} grid.
bool grid_parse(const char *text, Grid *grid, Error *error);
// Writes ":T64,48" or the like, and an empty string for the open grid.
void grid_format(Grid grid, char *text, size_t size);

bool grid_equal(Grid a, Grid b);

// The grid's cells. An infinite side is that of RECT_EVERYWHERE.
Rect grid_bounds(Grid grid);
