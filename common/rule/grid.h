// The grid that a rule runs on: open, a plane or a torus.
#pragma once

#include "base/error.h"
#include "cells/geometry.h"

#include <stddef.h>

typedef enum GridKind {
    GRID_UNBOUNDED,
    GRID_PLANE, // dead beyond its edges
    GRID_TORUS,
} GridKind;

// A side of 0 is infinite; with both 0 the kind is GRID_UNBOUNDED.
typedef struct Grid {
    GridKind kind;
    int64_t w, h;
} Grid;

#define GRID_MAX_SIDE INT64_C(2000000000)

// Reads what follows a rule's colon, in lower case and without spaces, into a {0} grid.
bool grid_parse(const char *text, Grid *grid, Error *error);
// Writes ":T64,48" or the like, and an empty string for the open grid.
void grid_format(Grid grid, char *text, size_t size);

// The grid's cells. An infinite side is that of RECT_EVERYWHERE.
Rect grid_bounds(Grid grid);
