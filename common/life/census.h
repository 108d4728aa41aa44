// The census: finds the tiles that have changed since a world was last read, recounts them, and
// tells the summary. Nothing is counted until someone asks.
#pragma once

#include "life/summary.h"

typedef struct Census {
    TileList changed; // those that were edited, woke or fell asleep
    bool stepped;     // whether awake tiles may have changed too
    int64_t population[PHASE_COUNT];
    Summary summary;
} Census;

void census_init(Census *census);
// Once every tile is forgotten.
void census_free(Census *census);

// What the tile sees may have changed.
void census_note(Census *census, Tile *tile);
// The tile is about to be freed.
void census_forget(Census *census, Tile *tile);
// Comes before any reading of the population or the summary.
void census_update(Census *census, const TileList *awake);
