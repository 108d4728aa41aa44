// Housekeeping of a tile map: puts tiles to sleep, frees them, unmixes them and sorts them.
#pragma once

#include "life/tiles/tilemap.h"

// Puts the tiles that are not due to sleep, and frees those that see nothing. Returns the number
// of blocks that are due next.
size_t sweep_tiles(TileMap *map);
// Takes the planes from the awake tiles that have come down to one colour.
void sweep_unmix(TileMap *map);
// Frees the tiles that edits have emptied, without waiting for steps to show it.
void sweep_tidy(TileMap *map);
// Orders the awake tiles. Dense ones go in reading order, so that neighbours meet in one core's
// cache. Scattered ones have no neighbours, and go in the order of their pages.
void sweep_sort(TileMap *map, bool dense);
