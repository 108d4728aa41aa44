// Memory for many items of one size, in slabs that can be huge pages: a walk over scattered tiles
// would otherwise miss the TLB at every step.
#pragma once

#include <stddef.h>

typedef struct Slabs {
    size_t item_size;
    size_t item_count; // taken and not given back
    size_t slab_count;
    struct Slab *open; // the slabs that have room, as a list
} Slabs;

// Items lie end to end from a multiple of 128 bytes. Nothing is allocated until the first one is.
Slabs slabs_make(size_t item_size);
// Once every item has been given back.
void slabs_free(Slabs *slabs);

// The item is all zeros, or else as it was given back but for its first pointer's worth of bytes.
void *slabs_take(Slabs *slabs);
// Takes NULL too. Slabs go back to the system as they empty.
void slabs_give(Slabs *slabs, void *item);

static inline size_t slabs_used_bytes(const Slabs *slabs) {
    return slabs->item_count * slabs->item_size;
}
