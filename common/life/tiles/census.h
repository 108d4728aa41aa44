// The census: finds the tiles that have changed since a world was last read, recounts them, and
// tells the summary. Nothing is counted until someone asks.
#pragma once

#include "life/tiles/summary.h"

typedef struct Census Census;

// The summary must outlive it.
Census *census_create(Summary *summary);
// Once every tile is forgotten.
void census_destroy(Census *census);
size_t census_memory_bytes(const Census *census);

// Any awake tile may have changed.
void census_note_step(Census *census);
// What the tile sees may have changed.
void census_note(Census *census, Tile *tile);
// The tile is about to be freed.
void census_forget(Census *census, Tile *tile);
// Comes before any reading of the population or the summary.
void census_update(Census *census, const TileList *awake);
int64_t census_population(const Census *census, int phase);
