// The counter: finds the tiles that have changed since a world was last read, recounts them, and
// tells the summary. Nothing is counted until someone asks.
#pragma once

#include "life/tiles/summary.h"

typedef struct Counter Counter;

// The summary must outlive it.
Counter *counter_create(Summary *summary);
// Once every tile is forgotten.
void counter_destroy(Counter *counter);
size_t counter_memory_bytes(const Counter *counter);

// Any awake tile may have changed.
void counter_note_step(Counter *counter);
// What the tile sees may have changed.
void counter_note(Counter *counter, Tile *tile);
// The tile is about to be freed.
void counter_forget(Counter *counter, Tile *tile);
// Comes before any reading of the population or the summary.
void counter_update(Counter *counter, const TileList *awake);
int64_t counter_population(const Counter *counter, int phase);
