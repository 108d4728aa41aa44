// The world: joins a tile map, its stepper and its summary behind one interface.
#include "life/world.h"

#include "base/memory.h"
#include "life/tiles/growth.h"
#include "life/tiles/hotspot.h"
#include "life/tiles/stepper.h"
#include "life/tiles/sweep.h"
#include "life/tiles/tile_read.h"
#include "life/tiles/tilemap_edit.h"
#include "life/tiles/zoom.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    ERASE_DIRECT_SIDE = 16 // tiles
};

struct World {
    TileMap map;
    Stepper *stepper;
    Rule rule;
    int64_t generation;
    size_t max_memory_bytes;
};

size_t world_kernel_names(const char **names, size_t capacity) {
    Kernel kernels[KERNEL_LIMIT];
    size_t available = kernel_list(kernels);
    size_t count = 0;
    for (; count < available && count < capacity; count++)
        names[count] = kernels[count].name;
    return count;
}

static Kernel find_kernel(const char *name) {
    Kernel kernels[KERNEL_LIMIT];
    size_t count = kernel_list(kernels);
    size_t i = 0;
    while (name && i < count && strcmp(kernels[i].name, name) != 0)
        i++;
    assert(i < count);
    return kernels[i];
}

World *world_create(const WorldConfig *config, const Rule *rule, int64_t generation) {
    World *world = memory_check(aligned_alloc(_Alignof(World), sizeof *world));
    tilemap_init(&world->map, rule->grid);
    ThreadLender lender = config->lender.lend ? config->lender : lender_of_new_threads();
    world->stepper =
        stepper_create(&world->map, find_kernel(config->kernel), config->threads, lender, rule);
    world->rule = *rule;
    world->generation = generation;
    world->max_memory_bytes = config->max_memory_bytes;
    return world;
}

void world_destroy(World *world) {
    if (!world)
        return;
    stepper_destroy(world->stepper);
    tilemap_free(&world->map);
    free(world);
}

const char *world_kernel(const World *world) {
    return stepper_kernel_name(world->stepper);
}

const Rule *world_rule(const World *world) {
    return &world->rule;
}

int64_t world_generation(const World *world) {
    return world->generation;
}

size_t world_memory_bytes(const World *world) {
    return sizeof *world + stepper_memory_bytes(world->stepper) + tilemap_memory_bytes(&world->map);
}

void world_set_memory_limit(World *world, size_t max_memory_bytes) {
    world->max_memory_bytes = max_memory_bytes;
}

void world_set_rule(World *world, const Rule *rule) {
    world->rule = *rule;
    stepper_set_rule(world->stepper, rule);
    tilemap_restart(&world->map, rule->grid);
}

static bool is_full(const World *world) {
    return world->max_memory_bytes && world_memory_bytes(world) >= world->max_memory_bytes;
}

int64_t world_step(World *world, int64_t generations) {
    TileMap *map = &world->map;
    if (map->emptied && is_full(world))
        sweep_tidy(map);

    int64_t done = 0;
    for (; done < generations && map->awake.count && !is_full(world); done++)
        stepper_step(world->stepper);
    stepper_rest(world->stepper);
    if (done < generations && !map->awake.count) {
        // All that is left is to alternate between the two phases.
        map->phase ^= (int)((generations - done) % 2);
        done = generations;
    }
    world->generation += done;
    return done;
}

// Tidying walks all the awake tiles, so it waits until edits have done about as much work.
static void finish_edit(TileMap *map) {
    if (map->emptied > map->awake.count / 4)
        sweep_tidy(map);
}

void world_set(World *world, Point cell, int color) {
    assert(color >= CELL_DEAD && color < COLOR_COUNT);
    if (rect_has_point(world->map.grid, cell))
        tilemap_set(&world->map, cell, color);
    finish_edit(&world->map);
}

static void write_in_grid(TileMap *map, Point position, const Bitmap *mask, const Chunk *chunk) {
    if (!rect_has_point(rect_coarsen(map->grid, CHUNK_SHIFT), position))
        return;
    Bitmap inside;
    if (!rect_has_rect(map->grid, chunk_area(position))) {
        bitmap_from_rect(&inside, position, map->grid);
        bitmap_keep(&inside, mask);
        mask = &inside;
    }
    tilemap_write_chunk(map, position, mask, chunk);
}

void world_write_chunk(World *world, Point position, const Bitmap *mask, const Chunk *chunk) {
    write_in_grid(&world->map, position, mask, chunk);
    finish_edit(&world->map);
}

static Summary *current_summary(World *world) {
    census_update(world->map.census, &world->map.awake);
    return world->map.summary;
}

typedef struct Erasure {
    TileMap *map;
    Rect area;
} Erasure;

// The tree keeps its shape meanwhile: it gains leaves in a census, and loses them in a sweep.
static bool erase_leaf(void *context, Node *leaf) {
    const Erasure *erasure = context;
    tilemap_erase(erasure->map, summary_leaf_tile(leaf), erasure->area);
    return true;
}

size_t world_estimate_growth(World *world, Map *counted, Point position, const Chunk *chunk) {
    return growth_estimate(&world->map, counted, position, chunk);
}

void world_erase(World *world, Rect area) {
    TileMap *map = &world->map;
    area = rect_intersect(area, map->grid);
    Rect positions = tile_positions(area, map->phase);
    // A small area is looked up tile by tile, so that erasing between steps needs no census.
    if (positions.w <= ERASE_DIRECT_SIDE && positions.h <= ERASE_DIRECT_SIDE) {
        for (int64_t y = positions.y; y < positions.y + positions.h; y++) {
            for (int64_t x = positions.x; x < positions.x + positions.w; x++) {
                Tile *tile = tilemap_find(map, (Point){x, y});
                if (tile)
                    tilemap_erase(map, tile, area);
            }
        }
    } else {
        summary_visit(current_summary(world), 0, positions, erase_leaf, &(Erasure){map, area});
    }
    finish_edit(map);
}

int world_get(World *world, Point cell) {
    return rect_has_point(world->map.grid, cell) ? tilemap_get(&world->map, cell) : CELL_DEAD;
}

int64_t world_population(World *world) {
    census_update(world->map.census, &world->map.awake);
    return census_population(world->map.census, world->map.phase);
}

typedef struct Tally {
    Rect area;
    int phase;
    int64_t cells;
} Tally;

static bool count_leaf(void *context, Node *leaf) {
    Tally *tally = context;
    tally->cells += tile_count_in(summary_leaf_tile(leaf), tally->phase, tally->area);
    return true;
}

int64_t world_count_cells(World *world, Rect area) {
    Tally tally = {rect_intersect(area, world->map.grid), world->map.phase, 0};
    summary_visit(current_summary(world), 0, tile_positions(tally.area, tally.phase), count_leaf,
                  &tally);
    return tally.cells;
}

void world_count_colors(World *world, int64_t counts[COLOR_COUNT]) {
    memcpy(counts, summary_count_colors(current_summary(world), world->map.phase),
           COLOR_COUNT * sizeof *counts);
}

Rect world_bounds(World *world) {
    return summary_bounds(current_summary(world), world->map.phase);
}

bool world_find_busiest(World *world, Point *cell) {
    const TileMap *map = &world->map;
    const Tile *tile = hotspot_find_tile(map);
    if (!tile)
        tile = summary_find_crowded(current_summary(world), map->phase);
    if (tile)
        *cell = hotspot_find_cell(map, tile);
    return tile;
}

static bool read_cells(TileMap *map, Point position, Chunk *chunk) {
    const Tile *tile = tilemap_find(map, position);
    if (tile)
        tile_read_chunk(tile, map->phase, map->grid, chunk);
    return tile && !bitmap_is_empty(&chunk->alive);
}

bool world_read_chunk(World *world, int level, Point position, Chunk *chunk) {
    assert(level >= 0 && level <= WORLD_MAX_LEVEL);
    bool alive = level == 0 ? read_cells(&world->map, position, chunk)
                            : zoom_read_chunk(current_summary(world), level, position,
                                              world->map.phase, chunk);
    if (!alive)
        chunk_clear(chunk);
    return alive;
}

typedef struct Visit {
    Summary *summary;
    int level;
    int phase;
    ChunkVisitor *visit;
    void *context;
} Visit;

static bool visit_if_alive(void *context, Node *node) {
    const Visit *visit = context;
    const Totals *totals = summary_totals(visit->summary, node, visit->phase);
    Point corner = summary_node_corner(node);
    Point position = {corner.x >> visit->level, corner.y >> visit->level};
    return !totals->population || visit->visit(visit->context, position, totals->stamp);
}

void world_visit_chunks(World *world, int level, Rect positions, ChunkVisitor *visit,
                        void *context) {
    assert(level >= 0 && level <= WORLD_MAX_LEVEL);
    Visit state = {current_summary(world), level, world->map.phase, visit, context};
    summary_visit(state.summary, level, positions, visit_if_alive, &state);
}

static bool visit_unread(void *context, Node *leaf) {
    const Visit *visit = context;
    return visit->visit(visit->context, summary_node_corner(leaf), 0);
}

void world_visit_chunks_quickly(World *world, Rect positions, ChunkVisitor *visit, void *context) {
    Visit state = {.visit = visit, .context = context};
    summary_visit(current_summary(world), 0, positions, visit_unread, &state);
}
