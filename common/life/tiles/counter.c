// The counter: recounts the tiles that have changed.
#include "life/tiles/counter.h"

#include "base/memory.h"
#include "life/tiles/tile_read.h"

#include <stdlib.h>

enum {
    PREFETCH_DISTANCE = 8 // tiles
};

struct Counter {
    TileList changed; // those that were edited, woke or fell asleep
    bool stepped;     // whether awake tiles may have changed too
    int64_t population[PHASE_COUNT];
    Summary *summary;
};

Counter *counter_create(Summary *summary) {
    Counter *counter = memory_alloc(sizeof *counter);
    counter->summary = summary;
    return counter;
}

void counter_destroy(Counter *counter) {
    free(counter->changed.tiles);
    free(counter);
}

size_t counter_memory_bytes(const Counter *counter) {
    return sizeof *counter + counter->changed.capacity * sizeof(Tile *);
}

int64_t counter_population(const Counter *counter, int phase) {
    return counter->population[phase];
}

void counter_note_step(Counter *counter) {
    counter->stepped = true;
}

void counter_note(Counter *counter, Tile *tile) {
    if (tile->changed_slot)
        return;
    tile_list_add(&counter->changed, tile);
    tile->changed_slot = (uint32_t)counter->changed.count;
}

void counter_forget(Counter *counter, Tile *tile) {
    if (tile->changed_slot) {
        Tile *last = counter->changed.tiles[--counter->changed.count];
        counter->changed.tiles[tile->changed_slot - 1] = last;
        last->changed_slot = tile->changed_slot;
        tile_list_trim(&counter->changed);
    }
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        counter->population[phase] -= tile->population[phase];
    summary_remove(counter->summary, tile);
}

static void recount(Counter *counter, Tile *tile) {
    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        int population = tile_count(tile, phase);
        counter->population[phase] += population - tile->population[phase];
        tile->population[phase] = (uint16_t)population;
    }
    summary_invalidate(counter->summary, tile);
}

// Returns the list's tile `i`, and starts to fetch later ones.
static Tile *walk(const TileList *list, size_t i) {
    if (i + (size_t)2 * PREFETCH_DISTANCE < list->count) {
        const Tile *far = list->tiles[i + (size_t)2 * PREFETCH_DISTANCE];
        __builtin_prefetch(far);
        __builtin_prefetch(&far->leaf);
        const Tile *near = list->tiles[i + PREFETCH_DISTANCE];
        if (near->summarized)
            __builtin_prefetch(near->leaf);
        for (unsigned left = near->used[0] | near->used[1]; left;)
            __builtin_prefetch(near->alive.blocks[blocks_take(&left)]);
    }
    return list->tiles[i];
}

void counter_update(Counter *counter, const TileList *awake) {
    for (size_t i = 0; counter->stepped && i < awake->count; i++) {
        Tile *tile = walk(awake, i);
        if (!tile->changed_slot)
            recount(counter, tile);
    }
    counter->stepped = false;

    for (size_t i = 0; i < counter->changed.count; i++) {
        Tile *tile = walk(&counter->changed, i);
        recount(counter, tile);
        tile->changed_slot = 0;
    }
    counter->changed.count = 0;
    tile_list_trim(&counter->changed);
}
