// A tree: a node of a forest, placed with the origin at its middle.
#pragma once

#include "cells/tree/forest.h"

enum {
    TREE_MIN_LEVEL = CHUNK_SHIFT + 1, // so that chunks are nodes
    TREE_MAX_LEVEL = 62,              // whose square is RECT_EVERYWHERE
};

// A tree may have any level on its way, but is read and edited only between those two.
typedef struct Tree {
    Forest *forest;
    NodeId root;
    int level;
} Tree;

// A node in its place.
typedef struct Square {
    NodeId node;
    int level;
    Point corner;
} Square;

static inline Tree tree_empty(Forest *forest) {
    return (Tree){forest, NODE_EMPTY, TREE_MIN_LEVEL};
}

// The same cells in a tree of at least this level.
Tree tree_pad(Tree tree, int level);
// The same cells in the smallest tree of at least this level.
Tree tree_trim(Tree tree, int level);

static inline Square tree_square(Tree tree) {
    int64_t half = INT64_C(1) << (tree.level - 1);
    return (Square){tree.root, tree.level, {-half, -half}};
}

static inline Rect square_area(Square square) {
    int64_t side = INT64_C(1) << square.level;
    return (Rect){square.corner.x, square.corner.y, side, side};
}

static inline Square square_quarter(const Forest *forest, Square square, int quarter) {
    int64_t half = INT64_C(1) << (square.level - 1);
    return (Square){forest_quarters(forest, square.node)[quarter],
                    square.level - 1,
                    {square.corner.x + quarter % 2 * half, square.corner.y + quarter / 2 * half}};
}

// A bit for each side of `area` that cuts through the square, which it must meet. Squares of one
// level with the same bits are cut in the same place, so work on one serves for the others.
static inline uint32_t square_cuts(Square square, Rect area) {
    Rect own = square_area(square);
    return (uint32_t)((area.x > own.x) | (area.y > own.y) << 1 |
                      (area.x + area.w < own.x + own.w) << 2 |
                      (area.y + area.h < own.y + own.h) << 3);
}
