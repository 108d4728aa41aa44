// A batch of tiles: what every kernel is given, and what it returns.
#pragma once

#include "life/tiles/program.h"

enum {
    BATCH_TILES = 64, // the most that a kernel takes at once
};

// A stepped tile that changed cells that its neighbours, or the far side of a seam, read.
typedef struct Spill {
    Tile *tile;
    Readers readers;
} Spill;

typedef struct TileBatch {
    const Program *program;
    int phase; // the one that is read
    // The first tile. The others lie before it in phase 0 and after it in phase 1, so that in a
    // sorted list the neighbours that a tile reads have just been stepped, and are in the cache.
    Tile *const *tiles;
    size_t count;
    bool cold;     // whether the tiles are too many to stay in the cache, and worth prefetching
    size_t coming; // how many follow them in `tiles`, for the next batch
} TileBatch;

// Computes the tiles' due blocks, and makes due those of their own blocks that read what changed.
// It writes to no other tile. Returns the number of spills; there must be room for one a tile.
typedef size_t KernelStep(const TileBatch *batch, Spill *spills);
