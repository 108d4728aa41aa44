// Memory for many items of one size, in slabs that can be huge pages: a walk over scattered tiles
// would otherwise miss the TLB at every step.
#pragma once

#include <stddef.h>

typedef struct Arena {
    size_t item_size;
    size_t item_count; // taken and not given back
    size_t slab_count;
    struct Slab *open; // the slabs that have room, as a list
} Arena;

// Items lie end to end from a multiple of 128 bytes. Nothing is allocated until the first one is.
Arena arena_make(size_t item_size);
// Once every item has been given back.
void arena_free(Arena *arena);

// The item is all zeros, or else as it was given back but for its first pointer's worth of bytes.
void *arena_take(Arena *arena);
// Takes NULL too. Slabs go back to the system as they empty.
void arena_give(Arena *arena, void *item);

static inline size_t arena_used_bytes(const Arena *arena) {
    return arena->item_count * arena->item_size;
}
