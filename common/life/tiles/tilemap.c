// The tile map: adds, finds, wakes and removes tiles.
#include "life/tiles/tilemap.h"

#include <stdlib.h>
#include <string.h>

// Stands in for every missing neighbour, and is never written.
static union {
    Tile tile;
    char with_ages[sizeof(Tile) + AGE_BITS * sizeof(Layer)];
} blank;

void tilemap_set_grid(TileMap *map, Grid grid, const Boundaries *boundaries) {
    map->grid = boundaries_clip(boundaries, grid_bounds(grid));
    map->boundaries = boundaries;
    summary_set_grid(map->summary, map->grid);
    map->topology = topology_make(grid);
    map->wraps = topology_has_ghosts(&map->topology);
}

void tilemap_init(TileMap *map, Grid grid, const Boundaries *boundaries, int states) {
    *map = (TileMap){
        .tiles = map_make(sizeof(Point)),
        .tile_slabs = slabs_make(tile_size(age_bits_for(states))),
        .plane_slabs = slabs_make(COLOR_BITS * sizeof(Layer)),
        .border_slabs = slabs_make(sizeof(Border)),
        .states = states,
    };
    map->summary = summary_create();
    map->counter = counter_create(map->summary);
    tilemap_set_grid(map, grid, boundaries);
}

static void release_tile(TileMap *map, Tile *tile) {
    counter_forget(map->counter, tile);
    slabs_give(&map->plane_slabs, tile->planes);
    slabs_give(&map->border_slabs, tile->border);
    slabs_give(&map->tile_slabs, tile);
}

void tilemap_free(TileMap *map) {
    Tile *tile;
    for (size_t at = 0; (tile = map_next(&map->tiles, &at));)
        release_tile(map, tile);
    map_free(&map->tiles);
    slabs_free(&map->tile_slabs);
    slabs_free(&map->plane_slabs);
    slabs_free(&map->border_slabs);
    counter_destroy(map->counter);
    summary_destroy(map->summary);
    free(map->awake.tiles);
}

size_t tilemap_memory_bytes(const TileMap *map) {
    return slabs_used_bytes(&map->tile_slabs) + slabs_used_bytes(&map->plane_slabs) +
           slabs_used_bytes(&map->border_slabs) +
           map->tiles.capacity * (sizeof(Point) + sizeof(Tile *)) +
           map->awake.capacity * sizeof(Tile *) + counter_memory_bytes(map->counter) +
           summary_memory_bytes(map->summary);
}

Tile *tilemap_find(TileMap *map, Point position) {
    const Tile *recent = map->recent;
    if (!recent || !point_equal(recent->position, position))
        map->recent = map_get(&map->tiles, &position);
    return map->recent;
}

static Point neighbor_position(const Tile *tile, int phase, int neighbor) {
    int toward = phase == 0 ? 1 : -1;
    return (Point){tile->position.x + (neighbor == NEIGHBOR_STACKED ? 0 : toward),
                   tile->position.y + (neighbor == NEIGHBOR_BESIDE ? 0 : toward)};
}

static Tile *add_tile(TileMap *map, Point position) {
    // Only a tile without cells is ever freed, so those need no clearing.
    Tile *tile = slabs_take(&map->tile_slabs);
    memset(tile, 0, offsetof(Tile, alive));
    tile->position = position;
    tile->age_bits = (uint8_t)age_bits_for(map->states);
    tile_fit_border(tile, map->grid, map->boundaries, &map->border_slabs);
    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        for (int neighbor = 0; neighbor < NEIGHBOR_COUNT; neighbor++) {
            Point place = neighbor_position(tile, phase, neighbor);
            Tile *near = map_get(&map->tiles, &place);
            tile->neighbors[phase][neighbor] = near ? near : &blank.tile;
            if (near)
                near->neighbors[!phase][neighbor] = tile;
        }
    }
    map_put(&map->tiles, &position, tile);
    return tile;
}

void tilemap_remove(TileMap *map, Tile *tile) {
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        for (int neighbor = 0; neighbor < NEIGHBOR_COUNT; neighbor++)
            if (tile->neighbors[phase][neighbor] != &blank.tile)
                tile->neighbors[phase][neighbor]->neighbors[!phase][neighbor] = &blank.tile;
    map_remove(&map->tiles, &tile->position);
    map->recent = NULL;
    release_tile(map, tile);
}

Tile *tilemap_find_or_add(TileMap *map, Point position) {
    Tile *tile = tilemap_find(map, position);
    return tile ? tile : add_tile(map, position);
}

void tilemap_wake(TileMap *map, Tile *tile, int phase, unsigned blocks) {
    tile->due[phase][NEIGHBOR_COUNT] |= (uint16_t)blocks;
    counter_note(map->counter, tile);
    if (!tile->awake) {
        tile->awake = true;
        tile_list_add(&map->awake, tile);
        map->woken++;
    }
}

void tilemap_wake_neighbors(TileMap *map, Tile *tile, int phase, Readers readers) {
    for (int neighbor = 0; neighbor < NEIGHBOR_COUNT; neighbor++) {
        unsigned blocks = readers_beyond(readers, phase, neighbor);
        if (!blocks)
            continue;
        Tile *reader = tile->neighbors[!phase][neighbor];
        if (reader == &blank.tile)
            reader = add_tile(map, neighbor_position(tile, !phase, neighbor));
        tilemap_wake(map, reader, phase, blocks);
        if (tile_admits(reader, tile->color))
            continue;
        Palette seen = tile_survey_margin(reader, phase, neighbor);
        if (palette_is_mixed(palette_join(seen, palette_of(reader->color))))
            tile_choose_color(reader, seen, &map->plane_slabs);
    }
}

void tilemap_wipe(TileMap *map, Tile *tile, int phase) {
    if (!tile->used[phase])
        return;
    tile_keep_only(tile, phase, &LAYER_EMPTY);
    tile->used[phase] = 0;
    tilemap_wake(map, tile, phase, ALL_BLOCKS);
    // A neighbour that is missing saw none of them.
    for (int neighbor = 0; neighbor < NEIGHBOR_COUNT; neighbor++) {
        Tile *reader = tile->neighbors[!phase][neighbor];
        if (reader != &blank.tile)
            tilemap_wake(map, reader, phase, readers_beyond(READERS_ALL, phase, neighbor));
    }
}
