// The field: a world's tiles, which of them are awake, and the grid that they lie in.
//
// On a torus, a ring of ghost cells just outside the grid copies the rim opposite. Steps read the
// ghosts and never write them, and readers leave them out.
#pragma once

#include "base/map.h"
#include "life/census.h"
#include "life/rule.h"

typedef struct Field {
    Tile blank;   // stands in for every missing neighbour, and is never written
    Map tiles;    // by position
    Tile *recent; // the last one found, if any
    Arena tile_arena, plane_arena, border_arena;

    int phase; // that of the present generation
    Rect grid;
    bool wraps;

    TileList awake;
    size_t woken;   // since the list was last sorted
    size_t emptied; // blocks, by edits since the last tidying
    Census census;
} Field;

// A field points into itself, so it must not move.
void field_init(Field *field, Grid grid);
void field_free(Field *field);
size_t field_memory_bytes(const Field *field);

// NULL if there is none.
Tile *field_find(Field *field, Point position);
Tile *field_find_or_add(Field *field, Point position);
// It must see nothing. The caller takes it off the awake list.
void field_remove(Field *field, Tile *tile);

// Makes blocks due in the step from `phase`.
void field_wake(Field *field, Tile *tile, int phase, unsigned blocks);
// Tells the tile's neighbours of a change to `phase`, adding and recolouring them as needed.
void field_wake_neighbors(Field *field, Tile *tile, int phase, Readers readers);
// Kills all of the tile's cells in one phase, and wakes whatever might have read them.
void field_wipe(Field *field, Tile *tile, int phase);
// Drops the cells outside the grid, and makes everything due.
void field_restart(Field *field, Grid grid);

// Housekeeping, in field_sweep.c.

// Puts the tiles that are not due to sleep, and frees those that see nothing. Returns the number
// of blocks that are due next.
size_t field_sweep(Field *field);
// Takes the planes from the awake tiles that have come down to one colour.
void field_unmix(Field *field);
// Frees the tiles that edits have emptied, without waiting for steps to show it.
void field_tidy(Field *field);
// Orders the awake tiles. Dense ones go in reading order, so that neighbours meet in one core's
// cache. Scattered ones have no neighbours, and go in the order of their pages.
void field_sort(Field *field, bool dense);

// Edits, in field_edit.c. They work on the present phase.

int field_get(Field *field, Point cell);
// The cell must be in the grid.
void field_set(Field *field, Point cell, int color);
// The mask must be in the grid.
void field_write_chunk(Field *field, Point position, const Bitmap *mask, const Chunk *chunk);
// Kills the tile's cells in the area, which must be in the grid.
void field_erase(Field *field, Tile *tile, Rect area);
// On a torus: copies those of a block's `cells` that are on the rim to their ghosts.
void field_mirror(Field *field, const Tile *tile, int block, const Block *cells);
