// Memory for tiles, in slabs that can be huge pages: scattered tiles would otherwise miss the TLB.
#pragma once

#include "life/tile.h"

// {0} is an empty arena.
typedef struct Arena {
    struct Slab *open; // the slabs that have room, as a list
    size_t slab_count;
} Arena;

// The tile is all zeros.
Tile *arena_take(Arena *arena);
// Its `alive` layer must be empty again. Slabs go back to the system as they empty.
void arena_give(Arena *arena, Tile *tile);
// Once every tile has been given back.
void arena_free(Arena *arena);
