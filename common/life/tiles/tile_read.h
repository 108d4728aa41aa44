// Reads a tile's blocks as cells, counts and chunks.
#pragma once

#include "life/tiles/tile.h"

// The colour of a cell of a block, or CELL_DEAD.
int tile_get(const Tile *tile, int block, int phase, int x, int y);
bool tile_is_dying(const Tile *tile, int block, int phase, int x, int y);
// Its live cells within the grid. Trims `used` on the way.
int tile_count(Tile *tile, int phase);
// Those in an area that lies within the grid. The counter must be up to date.
int tile_count_in(const Tile *tile, int phase, Rect area);
// The chunk at the tile's position, but with any ghost cells that lie outside `grid` left out.
void tile_read_chunk(const Tile *tile, int phase, Rect grid, Chunk *chunk);
