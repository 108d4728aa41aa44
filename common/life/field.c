// The field: adds, wakes, puts to sleep and frees tiles.
#include "life/field.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static void set_grid(Field *field, Grid grid) {
    field->grid = field->census.summary.grid = grid_bounds(grid);
    field->wraps = grid.kind == GRID_TORUS;
}

void field_init(Field *field, Grid grid) {
    *field = (Field){.tiles = map_make(sizeof(Point))};
    census_init(&field->census);
    set_grid(field, grid);
}

static void release_tile(Field *field, Tile *tile) {
    census_forget(&field->census, tile);
    field->extra_bytes -= tile_extra_bytes(tile);
    free(tile->planes);
    free(tile->border);
    arena_give(&field->arena, tile);
}

void field_free(Field *field) {
    Tile *tile;
    for (size_t at = 0; (tile = map_next(&field->tiles, &at));)
        release_tile(field, tile);
    map_free(&field->tiles);
    arena_free(&field->arena);
    census_free(&field->census);
    free(field->awake.tiles);
}

size_t field_memory_bytes(const Field *field) {
    return field->tiles.count * sizeof(Tile) + field->extra_bytes +
           field->tiles.capacity * (sizeof(Point) + sizeof(Tile *)) +
           (field->awake.capacity + field->census.changed.capacity) * sizeof(Tile *) +
           field->census.summary.bytes;
}

Tile *field_find(Field *field, Point position) {
    const Tile *recent = field->recent;
    if (!recent || recent->position.x != position.x || recent->position.y != position.y)
        field->recent = map_get(&field->tiles, &position);
    return field->recent;
}

static Point neighbor_position(const Tile *tile, int phase, int neighbor) {
    int toward = phase == 0 ? 1 : -1;
    return (Point){tile->position.x + (neighbor == NEIGHBOR_STACKED ? 0 : toward),
                   tile->position.y + (neighbor == NEIGHBOR_BESIDE ? 0 : toward)};
}

static void fit_border(Field *field, Tile *tile) {
    field->extra_bytes -= tile_extra_bytes(tile);
    tile_fit_border(tile, field->grid);
    field->extra_bytes += tile_extra_bytes(tile);
}

static Tile *add_tile(Field *field, Point position) {
    Tile *tile = arena_take(&field->arena);
    tile->position = position;
    fit_border(field, tile);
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

static void remove_tile(Field *field, Tile *tile) {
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

void field_choose_color(Field *field, Tile *tile, Palette coming) {
    field->extra_bytes -= tile_extra_bytes(tile);
    tile_choose_color(tile, coming);
    field->extra_bytes += tile_extra_bytes(tile);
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
        if (!readers.beyond[neighbor])
            continue;
        Tile *reader = tile->neighbors[!phase][neighbor];
        if (reader == &field->blank)
            reader = add_tile(field, neighbor_position(tile, !phase, neighbor));
        field_wake(field, reader, phase, readers.beyond[neighbor]);
        if (tile_admits(reader, tile->color))
            continue;
        Palette seen = tile_survey_margin(reader, phase, neighbor);
        if (palette_is_mixed(palette_join(seen, palette_of(reader->color))))
            field_choose_color(field, reader, seen);
    }
}

// Kills the cells of one phase that are not in `kept`.
static void keep_only(Tile *tile, int phase, const Layer *kept) {
    for (unsigned left = tile->used[phase]; left;) {
        int block = blocks_take(&left);
        Block *alive = &tile->alive.blocks[block][phase];
        *alive = block_and(alive, &kept->blocks[block][phase]);
        for (int bit = 0; tile->planes && bit < COLOR_BITS; bit++) {
            Block *plane = &tile->planes[bit].blocks[block][phase];
            *plane = block_and(plane, alive);
        }
    }
}

void field_restart(Field *field, Grid grid) {
    set_grid(field, grid);
    int phase = field->phase;
    Tile *tile;
    for (size_t at = 0; (tile = map_next(&field->tiles, &at));) {
        keep_only(tile, !phase, &LAYER_EMPTY);
        if (tile->border)
            keep_only(tile, phase, &tile->border->inside); // the old grid's ghosts
        fit_border(field, tile);
        if (tile->border)
            keep_only(tile, phase, &tile->border->inside);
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

static bool sees_nothing(const Tile *tile, int phase) {
    return palette_is_empty(tile_survey(tile, phase));
}

static bool is_vacant(const Tile *tile) {
    return sees_nothing(tile, 0) && sees_nothing(tile, 1);
}

size_t field_sweep(Field *field) {
    TileList *awake = &field->awake;
    size_t kept = 0;
    size_t due_blocks = 0;
    for (size_t i = 0; i < awake->count; i++) {
        Tile *tile = awake->tiles[i];
        if (tile_is_due(tile)) {
            awake->tiles[kept++] = tile;
            due_blocks += (size_t)blocks_count(tile_due(tile, field->phase));
        } else if (is_vacant(tile)) {
            remove_tile(field, tile);
        } else {
            tile->awake = false;
            census_note(&field->census, tile);
            if (tile->planes)
                field_choose_color(field, tile, (Palette){0});
        }
    }
    awake->count = kept;
    tile_list_trim(awake);
    return due_blocks;
}

void field_unmix(Field *field) {
    for (size_t i = 0; field->extra_bytes && i < field->awake.count; i++)
        if (field->awake.tiles[i]->planes)
            field_choose_color(field, field->awake.tiles[i], (Palette){0});
}

// Does what the next step would do to a tile that sees nothing.
static void clear_past(Field *field, Tile *tile) {
    int past = !field->phase;
    for (unsigned left = tile->used[past]; left;) {
        int block = blocks_take(&left);
        Changes changes = tile_describe_change(block, past, &tile->alive.blocks[block][past]);
        Readers readers = tile_find_readers(past, changes);
        field_wake(field, tile, past, readers.own);
        field_wake_neighbors(field, tile, past, readers);
    }
    keep_only(tile, past, &LAYER_EMPTY);
    tile->used[past] = 0;
}

void field_tidy(Field *field) {
    // A border is left to the steps, which keep the ghosts of both phases true.
    for (size_t i = 0; i < field->awake.count; i++) {
        Tile *tile = field->awake.tiles[i];
        if (!(tile->border && field->wraps) && sees_nothing(tile, field->phase))
            clear_past(field, tile);
    }
    for (size_t i = 0; i < field->awake.count; i++)
        if (is_vacant(field->awake.tiles[i]))
            memset(field->awake.tiles[i]->due, 0, sizeof field->awake.tiles[i]->due);
    field_sweep(field);
    field->emptied = 0;
}

typedef struct Placed {
    Point position;
    Tile *tile;
} Placed;

static int compare_places(const void *left, const void *right) {
    Point a = ((const Placed *)left)->position;
    Point b = ((const Placed *)right)->position;
    return a.y != b.y ? (a.y > b.y) - (a.y < b.y) : (a.x > b.x) - (a.x < b.x);
}

void field_sort(Field *field) {
    // The positions are copied, or each comparison would miss the cache.
    TileList *awake = &field->awake;
    Placed *places = memory_alloc(awake->count * sizeof *places);
    for (size_t i = 0; i < awake->count; i++)
        places[i] = (Placed){awake->tiles[i]->position, awake->tiles[i]};
    qsort(places, awake->count, sizeof *places, compare_places);
    for (size_t i = 0; i < awake->count; i++)
        awake->tiles[i] = places[i].tile;
    free(places);
    field->woken = 0;
}
