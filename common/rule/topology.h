// How a grid's edges are joined: which cell each cell just beyond an edge stands for.
//
// Such a cell is a ghost of the one that it stands for, which lies on the grid's rim.
#pragma once

#include "rule/grid.h"

enum {
    CORNER_COUNT = 4,
    MAX_GHOSTS = 8, // of the one cell of a 1x1 grid
};

typedef struct Topology {
    Grid grid;
    Rect bounds;
    Point corners[CORNER_COUNT]; // what the cells beyond them stand for, in reading order
} Topology;

// Of a grid as grid_parse() gives it.
Topology topology_make(Grid grid);

static inline bool topology_has_ghosts(const Topology *topology) {
    return topology->grid.kind != GRID_UNBOUNDED && topology->grid.kind != GRID_PLANE;
}

// Of a cell within a grid that has ghosts. Returns how many.
int topology_find_ghosts(const Topology *topology, Point cell, Point ghosts[MAX_GHOSTS]);
