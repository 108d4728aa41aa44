// The census: recounts the tiles that have changed.
#include "life/tiles/census.h"

#include "base/memory.h"
#include "life/tiles/tile_read.h"

#include <stdlib.h>

enum {
    PREFETCH_DISTANCE = 8 // tiles
};

struct Census {
    TileList changed; // those that were edited, woke or fell asleep
    bool stepped;     // whether awake tiles may have changed too
    int64_t population[PHASE_COUNT];
    Summary *summary;
};

Census *census_create(Summary *summary) {
    Census *census = memory_alloc(sizeof *census);
    census->summary = summary;
    return census;
}

void census_destroy(Census *census) {
    free(census->changed.tiles);
    free(census);
}

size_t census_memory_bytes(const Census *census) {
    return sizeof *census + census->changed.capacity * sizeof(Tile *);
}

int64_t census_population(const Census *census, int phase) {
    return census->population[phase];
}

void census_note_step(Census *census) {
    census->stepped = true;
}

void census_note(Census *census, Tile *tile) {
    if (tile->changed_slot)
        return;
    tile_list_add(&census->changed, tile);
    tile->changed_slot = (uint32_t)census->changed.count;
}

void census_forget(Census *census, Tile *tile) {
    if (tile->changed_slot) {
        Tile *last = census->changed.tiles[--census->changed.count];
        census->changed.tiles[tile->changed_slot - 1] = last;
        last->changed_slot = tile->changed_slot;
        tile_list_trim(&census->changed);
    }
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        census->population[phase] -= tile->population[phase];
    summary_remove(census->summary, tile);
}

static void recount(Census *census, Tile *tile) {
    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        int population = tile_count(tile, phase);
        census->population[phase] += population - tile->population[phase];
        tile->population[phase] = (uint16_t)population;
    }
    summary_invalidate(census->summary, tile);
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

void census_update(Census *census, const TileList *awake) {
    for (size_t i = 0; census->stepped && i < awake->count; i++) {
        Tile *tile = walk(awake, i);
        if (!tile->changed_slot)
            recount(census, tile);
    }
    census->stepped = false;

    for (size_t i = 0; i < census->changed.count; i++) {
        Tile *tile = walk(&census->changed, i);
        recount(census, tile);
        tile->changed_slot = 0;
    }
    census->changed.count = 0;
    tile_list_trim(&census->changed);
}
