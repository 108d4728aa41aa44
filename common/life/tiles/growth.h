// Estimates the memory that new cells will take, before they are written.
#pragma once

#include "life/tiles/tilemap.h"

// As world_estimate_growth().
size_t growth_estimate(TileMap *map, Map *counted, Point position, const Chunk *chunk);
// The same for a chunk of which nothing more is known.
size_t growth_of_chunk(int states, bool mixed);
// The most that cells which keep to the area can take.
double growth_of_area(Rect area, int states);
