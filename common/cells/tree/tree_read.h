// Reads a tree's cells and chunks. Nothing here changes the forest.
#pragma once

#include "cells/tree/tree.h"

// Returns false to end the visit.
typedef bool SquareVisitor(void *context, Square square, Point position);

// Cuts the plane into squares of side 2^level, numbered like cells, and visits those in `positions`
// that have a live cell. Where the whole tree is smaller than that, so is what the visitor gets.
void tree_visit(Tree tree, int level, Rect positions, SquareVisitor *visit, void *context);

// A colour, or CELL_DEAD.
int tree_get(Tree tree, Point cell);
// The first live cell of a square that has one, taking quarters in reading order at every level.
Point square_first_cell(const Forest *forest, Square square);

// The cells of a node of a chunk's level.
void node_read_chunk(const Forest *forest, NodeId node, Chunk *chunk);
// As world_read_chunk().
bool tree_read_chunk(Tree tree, int level, Point position, Chunk *chunk);
