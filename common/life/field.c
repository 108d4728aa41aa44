// The field: adds, finds, wakes and removes tiles.
#include "life/field.h"

#include <stdlib.h>
#include <string.h>

static void set_grid(Field *field, Grid grid) {
    field->grid = field->census.summary.grid = grid_bounds(grid);
    field->wraps = grid.kind == GRID_TORUS;
}

void field_init(Field *field, Grid grid) {
    *field = (Field){
        .tiles = map_make(sizeof(Point)),
        .tile_arena = arena_make(sizeof(Tile)),
        .plane_arena = arena_make(COLOR_BITS * sizeof(Layer)),
        .border_arena = arena_make(sizeof(Border)),
    };
    census_init(&field->census);
    set_grid(field, grid);
}

static void release_tile(Field *field, Tile *tile) {
    census_forget(&field->census, tile);
    arena_give(&field->plane_arena, tile->planes);
    arena_give(&field->border_arena, tile->border);
    arena_give(&field->tile_arena, tile);
}

void field_free(Field *field) {
    Tile *tile;
    for (size_t at = 0; (tile = map_next(&field->tiles, &at));)
        release_tile(field, tile);
    map_free(&field->tiles);
    arena_free(&field->tile_arena);
    arena_free(&field->plane_arena);
    arena_free(&field->border_arena);
    census_free(&field->census);
    free(field->awake.tiles);
}

size_t field_memory_bytes(const Field *field) {
    return arena_used_bytes(&field->tile_arena) + arena_used_bytes(&field->plane_arena) +
           arena_used_bytes(&field->border_arena) +
           field->tiles.capacity * (sizeof(Point) + sizeof(Tile *)) +
           (field->awake.capacity + field->census.changed.capacity) * sizeof(Tile *) +
           summary_memory_bytes(&field->census.summary);
}

Tile *field_find(Field *field, Point position) {
    const Tile *recent = field->recent;
    if (!recent || !point_equal(recent->position, position))
        field->recent = map_get(&field->tiles, &position);
    return field->recent;
}

static Point neighbor_position(const Tile *tile, int phase, int neighbor) {
    int toward = phase == 0 ? 1 : -1;
    return (Point){tile->position.x + (neighbor == NEIGHBOR_STACKED ? 0 : toward),
                   tile->position.y + (neighbor == NEIGHBOR_BESIDE ? 0 : toward)};
}

static Tile *add_tile(Field *field, Point position) {
    // Only a tile without cells is ever freed, so those need no clearing.
    Tile *tile = arena_take(&field->tile_arena);
    memset(tile, 0, offsetof(Tile, alive));
    tile->position = position;
    tile_fit_border(tile, field->grid, &field->border_arena);
    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        for (int neighbor = 0; neighbor < NEIGHBOR_COUNT; neighbor++) {
            Point place = neighbor_position(tile, phase, neighbor);
            Tile *near = map_get(&field->tiles, &place);
            tile->neighbors[phase][neighbor] = near ? near : &field->blank;
            if (near)
                near->neighbors[!phase][neighbor] = tile;
        }
    }
    map_put(&field->tiles, &position, tile);
    return tile;
}

void field_remove(Field *field, Tile *tile) {
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        for (int neighbor = 0; neighbor < NEIGHBOR_COUNT; neighbor++)
            if (tile->neighbors[phase][neighbor] != &field->blank)
                tile->neighbors[phase][neighbor]->neighbors[!phase][neighbor] = &field->blank;
    map_remove(&field->tiles, &tile->position);
    field->recent = NULL;
    release_tile(field, tile);
}

Tile *field_find_or_add(Field *field, Point position) {
    Tile *tile = field_find(field, position);
    return tile ? tile : add_tile(field, position);
}

void field_wake(Field *field, Tile *tile, int phase, unsigned blocks) {
    tile->due[phase][NEIGHBOR_COUNT] |= (uint16_t)blocks;
    census_note(&field->census, tile);
    if (!tile->awake) {
        tile->awake = true;
        tile_list_add(&field->awake, tile);
        field->woken++;
    }
}

void field_wake_neighbors(Field *field, Tile *tile, int phase, Readers readers) {
    for (int neighbor = 0; neighbor < NEIGHBOR_COUNT; neighbor++) {
        unsigned blocks = readers_beyond(readers, phase, neighbor);
        if (!blocks)
            continue;
        Tile *reader = tile->neighbors[!phase][neighbor];
        if (reader == &field->blank)
            reader = add_tile(field, neighbor_position(tile, !phase, neighbor));
        field_wake(field, reader, phase, blocks);
        if (tile_admits(reader, tile->color))
            continue;
        Palette seen = tile_survey_margin(reader, phase, neighbor);
        if (palette_is_mixed(palette_join(seen, palette_of(reader->color))))
            tile_choose_color(reader, seen, &field->plane_arena);
    }
}

void field_wipe(Field *field, Tile *tile, int phase) {
    if (!tile->used[phase])
        return;
    tile_keep_only(tile, phase, &LAYER_EMPTY);
    tile->used[phase] = 0;
    field_wake(field, tile, phase, ALL_BLOCKS);
    // A neighbour that is missing saw none of them.
    for (int neighbor = 0; neighbor < NEIGHBOR_COUNT; neighbor++) {
        Tile *reader = tile->neighbors[!phase][neighbor];
        if (reader != &field->blank)
            field_wake(field, reader, phase, readers_beyond(READERS_ALL, phase, neighbor));
    }
}

void field_restart(Field *field, Grid grid) {
    set_grid(field, grid);
    int phase = field->phase;
    Tile *tile;
    for (size_t at = 0; (tile = map_next(&field->tiles, &at));) {
        tile_keep_only(tile, !phase, &LAYER_EMPTY);
        if (tile->border)
            tile_keep_only(tile, phase, &tile->border->inside); // the old grid's ghosts
        tile_fit_border(tile, field->grid, &field->border_arena);
        if (tile->border)
            tile_keep_only(tile, phase, &tile->border->inside);
        field_wake(field, tile, 0, ALL_BLOCKS);
        field_wake(field, tile, 1, ALL_BLOCKS);
    }
    for (size_t i = 0; field->wraps && i < field->awake.count; i++) {
        tile = field->awake.tiles[i];
        for (int block = 0; tile->border && block < TILE_BLOCKS; block++) {
            Block alive = tile->alive.blocks[block][phase];
            field_mirror(field, tile, block, &alive);
        }
    }
    field_tidy(field);
}
