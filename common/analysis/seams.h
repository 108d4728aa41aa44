// Cells at the joined edges of a grid. Beyond each seam lies an image of the grid, so an object
// that a seam cuts in two is whole if some of its cells are taken from there.
#pragma once

#include "analysis/cell_list.h"
#include "rule/topology.h"

// Adds the images that lie just outside the grid, with their cells' labels. There must be seams.
void seams_add_ghosts(const Topology *topology, CellList *list);
// Replaces each cell with its image nearest to the first cell. Returns whether any moved.
bool seams_unfold(const Topology *topology, CellList *list);
// Replaces each image with its cell. One that is many grids away stays outside.
void seams_fold(const Topology *topology, CellList *list);
