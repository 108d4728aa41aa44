// Finds where a tile map is changing most.
#pragma once

#include "life/tiles/tilemap.h"

// The tile with live cells that has the most blocks due in and around it, out of an even sample if
// thousands are awake. NULL if none has any.
const Tile *hotspot_find_tile(const TileMap *map);
// The live cell of the tile's chunk that is nearest the middle of its due blocks, or of the chunk.
Point hotspot_find_cell(const TileMap *map, const Tile *tile);
