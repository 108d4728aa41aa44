// Reads and edits the cells of a tile map, in its present phase.
#pragma once

#include "life/tiles/tilemap.h"

int tilemap_get(TileMap *map, Point cell);
// The cell must be in the grid.
void tilemap_set(TileMap *map, Point cell, int color);
// The mask must be in the grid, and the states in the rule.
void tilemap_write_chunk(TileMap *map, Point position, const Bitmap *mask, const Chunk *chunk);
// Kills the tile's cells in the area, which must be in the grid.
void tilemap_erase(TileMap *map, Tile *tile, Rect area);
// Where edges are joined: copies those of a block's `cells` that are on the rim to their ghosts.
void tilemap_mirror(TileMap *map, const Tile *tile, int block, const Block *cells);
// Drops the cells outside the grid or the arena, and makes everything due.
void tilemap_restart(TileMap *map, Grid grid, const Boundaries *boundaries);
