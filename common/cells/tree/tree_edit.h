// Makes trees from others. Each function leaves what it was given as it was, and returns a trimmed
// tree, at a cost that follows the different squares that it touches.
#pragma once

#include "cells/shape.h"
#include "cells/tree/tree.h"

// The forest must hold nothing else.
Tree tree_from_shape(const Shape *shape, int color, Forest *forest);
// The cells in `mask` become what they are in `chunk`.
Tree tree_write_chunk(Tree tree, Point position, const Bitmap *mask, const Chunk *chunk);
// Only the cells outside the area.
Tree tree_erase(Tree tree, Rect area);
// Its cells in the area, in another forest, and all in `color` unless that is OWN_COLORS.
Tree tree_copy(Tree tree, Rect area, int color, Forest *forest);

// These two can make far more nodes than they are given. So they give up, and return false, once
// the nodes take `max_bytes`. Their work takes as much again.

// Lays `upper`, of the same forest, over the tree.
bool tree_overlay(Tree *tree, Tree upper, size_t max_bytes, size_t *taken_bytes);
// Each part of the offset is at most 2^62. The tree may have level 63, and may pass TREE_MAX_LEVEL.
bool tree_move(Tree *tree, Point offset, size_t max_bytes);
