// Cells as a sorted list, which suits small objects and can give each cell a label.
#pragma once

#include "cells/shape.h"
#include "life/world.h"

typedef struct Cell {
    Point at;
    uint32_t label; // for the list's owner to use
    uint8_t state;
} Cell;

// In reading order. It starts as {0}.
typedef struct CellList {
    Cell *cells;
    size_t count, capacity;
} CellList;

// Leaves the list as {0}.
void cell_list_free(CellList *list);
// The caller keeps the order, or sorts afterwards.
void cell_list_add(CellList *list, Cell cell);
void cell_list_sort(CellList *list);
CellList cell_list_copy(const CellList *list);
void cell_list_move(CellList *list, Point offset);

// {0} if it is empty.
Rect cell_list_bounds(const CellList *list);
// The index of the first cell that is not before `at`, which may be the count.
size_t cell_list_seek(const CellList *list, Point at);
// The cell with the same place and state, or NULL.
Cell *cell_list_find(const CellList *list, Cell cell);
// Whether they hold the same cells, wherever they lie.
bool cell_list_is_translation(const CellList *a, const CellList *b);
// Gives state 0 to the list's cells that are in `part`. False as soon as one of those is missing.
bool cell_list_cross_off(CellList *list, const CellList *part);

// Visits each pair of cells that are at most `distance` apart on both axes, in reading order.
enum {
    MAX_PAIR_DISTANCE = 3
};
typedef void PairVisitor(void *context, const Cell *first, const Cell *second);
void cell_list_visit_pairs(const CellList *list, int distance, PairVisitor *visit, void *context);

// Replaces the list's cells with the world's.
void cell_list_read(CellList *list, World *world);
void cell_list_write(const CellList *list, World *world, Point offset);
Shape *cell_list_to_shape(const CellList *list);
