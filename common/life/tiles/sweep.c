// The tile map's housekeeping: puts tiles to sleep, frees them, unmixes them and sorts them.
#include "life/tiles/sweep.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static bool sees_nothing(const Tile *tile, int phase) {
    return palette_is_empty(tile_survey(tile, phase));
}

static bool is_vacant(const Tile *tile) {
    return sees_nothing(tile, 0) && sees_nothing(tile, 1);
}

size_t sweep_tiles(TileMap *map) {
    TileList *awake = &map->awake;
    size_t kept = 0;
    size_t due_blocks = 0;
    for (size_t i = 0; i < awake->count; i++) {
        Tile *tile = awake->tiles[i];
        if (tile_is_due(tile)) {
            awake->tiles[kept++] = tile;
            due_blocks += (size_t)blocks_count(tile_due(tile, map->phase));
        } else if (is_vacant(tile)) {
            tilemap_remove(map, tile);
        } else {
            tile->awake = false;
            counter_note(map->counter, tile);
            if (tile->planes)
                tile_choose_color(tile, (Palette){0}, &map->plane_slabs);
        }
    }
    awake->count = kept;
    tile_list_trim(awake);
    return due_blocks;
}

void sweep_unmix(TileMap *map) {
    for (size_t i = 0; map->plane_slabs.item_count && i < map->awake.count; i++)
        if (map->awake.tiles[i]->planes)
            tile_choose_color(map->awake.tiles[i], (Palette){0}, &map->plane_slabs);
}

void sweep_tidy(TileMap *map) {
    // The next step would empty a tile that sees nothing, so that is done now. A border with
    // ghosts is left to the steps, which keep those of both phases true.
    for (size_t i = 0; i < map->awake.count; i++) {
        Tile *tile = map->awake.tiles[i];
        if (!(tile->border && map->wraps) && sees_nothing(tile, map->phase))
            tilemap_wipe(map, tile, !map->phase);
    }
    for (size_t i = 0; i < map->awake.count; i++)
        if (is_vacant(map->awake.tiles[i]))
            memset(map->awake.tiles[i]->due, 0, sizeof map->awake.tiles[i]->due);
    sweep_tiles(map);
    map->emptied = 0;
}

// A copy of what a tile is sorted by, or each comparison would miss the cache.
typedef struct Ranked {
    Point rank;
    Tile *tile;
} Ranked;

static int compare_ranks(const void *left, const void *right) {
    return point_compare(((const Ranked *)left)->rank, ((const Ranked *)right)->rank);
}

void sweep_sort(TileMap *map, bool dense) {
    TileList *awake = &map->awake;
    Ranked *ranks = memory_alloc(awake->count * sizeof *ranks);
    for (size_t i = 0; i < awake->count; i++) {
        Tile *tile = awake->tiles[i];
        ranks[i] = (Ranked){dense ? tile->position : (Point){0, (intptr_t)tile}, tile};
    }
    qsort(ranks, awake->count, sizeof *ranks, compare_ranks);
    for (size_t i = 0; i < awake->count; i++)
        awake->tiles[i] = ranks[i].tile;
    free(ranks);
    map->woken = 0;
}
