// A quadtree: coloured cells in their places, with each different square kept once. So it can hold
// far more cells than memory could. It never changes and belongs to no world, so any threads may
// read it at once.
#pragma once

#include "base/error.h"
#include "cells/shape.h"

typedef struct Quadtree Quadtree;
struct Tree; // of cells/tree/tree.h

// The tree's cells in `area`, copied out of its forest.
Quadtree *quadtree_from_tree(struct Tree tree, Rect area);
// A quadtree has no states, so no cell of the shape may be dying.
Quadtree *quadtree_from_shape(const Shape *shape, int color);
// The same quadtree, for one more owner to destroy.
Quadtree *quadtree_share(const Quadtree *quadtree);
// Takes NULL too.
void quadtree_destroy(Quadtree *quadtree);

// Both counts stop at INT64_MAX.
int64_t quadtree_population(const Quadtree *quadtree);
// Those that have a live cell.
int64_t quadtree_chunk_count(const Quadtree *quadtree);
// {0} if it is empty.
Rect quadtree_bounds(const Quadtree *quadtree);
size_t quadtree_node_count(const Quadtree *quadtree);
size_t quadtree_memory_bytes(const Quadtree *quadtree);

// As world_read_chunk().
bool quadtree_read_chunk(const Quadtree *quadtree, int level, Point position, Chunk *chunk);
// For reading with cells/tree/. Its forest cannot make nodes.
struct Tree quadtree_tree(const Quadtree *quadtree);

// The cells that lie in `area`.
Quadtree *quadtree_clip(const Quadtree *quadtree, Rect area);
// Equal squares may differ once they are moved, so this can take far more memory than the quadtree
// has. It returns NULL with ERROR_TOO_LARGE past `max_bytes` more, and with ERROR_OUT_OF_RANGE if a
// cell would leave RECT_EVERYWHERE.
Quadtree *quadtree_move(const Quadtree *quadtree, Point offset, size_t max_bytes, Error *error);
// Every live cell, or NULL at once if the shape would take more than `max_bytes`.
Shape *quadtree_expand(const Quadtree *quadtree, size_t max_bytes);
