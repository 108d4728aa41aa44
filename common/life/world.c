// The world: joins a field, its stepper and its summary behind one interface.
#include "life/world.h"

#include "base/memory.h"
#include "life/hotspot.h"
#include "life/stepper.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    ERASE_DIRECT_SIDE = 16 // tiles
};

struct World {
    Field field;
    Stepper stepper;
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
    field_init(&world->field, rule->grid);
    stepper_init(&world->stepper, &world->field, find_kernel(config->kernel), config->threads);
    program_compile(&world->stepper.program, rule);
    world->rule = *rule;
    world->generation = generation;
    world->max_memory_bytes = config->max_memory_bytes;
    return world;
}

void world_destroy(World *world) {
    if (!world)
        return;
    stepper_free(&world->stepper);
    field_free(&world->field);
    free(world);
}

const char *world_kernel(const World *world) {
    return world->stepper.kernel.name;
}

const Rule *world_rule(const World *world) {
    return &world->rule;
}

int64_t world_generation(const World *world) {
    return world->generation;
}

size_t world_memory_bytes(const World *world) {
    return sizeof *world + field_memory_bytes(&world->field);
}

void world_set_memory_limit(World *world, size_t max_memory_bytes) {
    world->max_memory_bytes = max_memory_bytes;
}

void world_set_rule(World *world, const Rule *rule) {
    world->rule = *rule;
    program_compile(&world->stepper.program, rule);
    field_restart(&world->field, rule->grid);
}

static bool is_full(const World *world) {
    return world->max_memory_bytes && world_memory_bytes(world) >= world->max_memory_bytes;
}

int64_t world_step(World *world, int64_t generations) {
    Field *field = &world->field;
    if (field->emptied && is_full(world))
        field_tidy(field);

    int64_t done = 0;
    for (; done < generations && field->awake.count && !is_full(world); done++)
        stepper_step(&world->stepper);
    if (done < generations && !field->awake.count) {
        // All that is left is to alternate between the two phases.
        field->phase ^= (int)((generations - done) % 2);
        done = generations;
    }
    world->generation += done;
    return done;
}

// Tidying walks all the awake tiles, so it waits until edits have done about as much work.
static void finish_edit(Field *field) {
    if (field->emptied > field->awake.count / 4)
        field_tidy(field);
}

void world_set(World *world, Point cell, int color) {
    assert(color >= CELL_DEAD && color < COLOR_COUNT);
    if (rect_has_point(world->field.grid, cell))
        field_set(&world->field, cell, color);
    finish_edit(&world->field);
}

static void write_in_grid(Field *field, Point position, const Bitmap *mask, const Chunk *chunk) {
    if (!rect_has_point(rect_coarsen(field->grid, CHUNK_SHIFT), position))
        return;
    Bitmap inside;
    if (!rect_has_rect(field->grid, chunk_area(position))) {
        bitmap_from_rect(&inside, position, field->grid);
        bitmap_keep(&inside, mask);
        mask = &inside;
    }
    field_write_chunk(field, position, mask, chunk);
}

void world_write_chunk(World *world, Point position, const Bitmap *mask, const Chunk *chunk) {
    write_in_grid(&world->field, position, mask, chunk);
    finish_edit(&world->field);
}

static Summary *current_summary(World *world) {
    census_update(&world->field.census, &world->field.awake);
    return &world->field.census.summary;
}

typedef struct Erasure {
    Field *field;
    Rect area;
} Erasure;

// The tree keeps its shape meanwhile: it gains leaves in a census, and loses them in a sweep.
static bool erase_leaf(void *context, Node *leaf) {
    const Erasure *erasure = context;
    field_erase(erasure->field, leaf->tile, erasure->area);
    return true;
}

void world_erase(World *world, Rect area) {
    Field *field = &world->field;
    area = rect_intersect(area, field->grid);
    Rect positions = tile_positions(area, field->phase);
    // A small area is looked up tile by tile, so that erasing between steps needs no census.
    if (positions.w <= ERASE_DIRECT_SIDE && positions.h <= ERASE_DIRECT_SIDE) {
        for (int64_t y = positions.y; y < positions.y + positions.h; y++) {
            for (int64_t x = positions.x; x < positions.x + positions.w; x++) {
                Tile *tile = field_find(field, (Point){x, y});
                if (tile)
                    field_erase(field, tile, area);
            }
        }
    } else {
        summary_visit(current_summary(world), 0, positions, erase_leaf, &(Erasure){field, area});
    }
    finish_edit(field);
}

int world_get(World *world, Point cell) {
    return rect_has_point(world->field.grid, cell) ? field_get(&world->field, cell) : CELL_DEAD;
}

int64_t world_population(World *world) {
    census_update(&world->field.census, &world->field.awake);
    return world->field.census.population[world->field.phase];
}

typedef struct Tally {
    Rect area;
    int phase;
    int64_t cells;
} Tally;

static bool count_leaf(void *context, Node *leaf) {
    Tally *tally = context;
    tally->cells += tile_count_in(leaf->tile, tally->phase, tally->area);
    return true;
}

int64_t world_count_cells(World *world, Rect area) {
    Tally tally = {rect_intersect(area, world->field.grid), world->field.phase, 0};
    summary_visit(current_summary(world), 0, tile_positions(tally.area, tally.phase), count_leaf,
                  &tally);
    return tally.cells;
}

void world_count_colors(World *world, int64_t counts[COLOR_COUNT]) {
    memcpy(counts, summary_count_colors(current_summary(world), world->field.phase),
           COLOR_COUNT * sizeof *counts);
}

Rect world_bounds(World *world) {
    Summary *summary = current_summary(world);
    return summary_digest(summary, &summary->root, world->field.phase)->bounds;
}

bool world_find_busiest(World *world, Point *cell) {
    const Field *field = &world->field;
    const Tile *tile = hotspot_find_tile(field);
    if (!tile)
        tile = summary_find_crowded(current_summary(world), field->phase);
    if (tile)
        *cell = hotspot_find_cell(field, tile);
    return tile;
}

static bool read_cells(Field *field, Point position, Chunk *chunk) {
    const Tile *tile = field_find(field, position);
    if (tile)
        tile_read_chunk(tile, field->phase, field->grid, chunk);
    return tile && !bitmap_is_empty(&chunk->alive);
}

bool world_read_chunk(World *world, int level, Point position, Chunk *chunk) {
    assert(level >= 0 && level <= WORLD_MAX_LEVEL);
    bool alive = level == 0 ? read_cells(&world->field, position, chunk)
                            : summary_read_chunk(current_summary(world), level, position,
                                                 world->field.phase, chunk);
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
    const Digest *digest = summary_digest(visit->summary, node, visit->phase);
    Point position = {node->corner.x >> visit->level, node->corner.y >> visit->level};
    return !digest->population || visit->visit(visit->context, position, digest->stamp);
}

void world_visit_chunks(World *world, int level, Rect positions, ChunkVisitor *visit,
                        void *context) {
    assert(level >= 0 && level <= WORLD_MAX_LEVEL);
    Visit state = {current_summary(world), level, world->field.phase, visit, context};
    summary_visit(state.summary, level, positions, visit_if_alive, &state);
}

static bool visit_unread(void *context, Node *leaf) {
    const Visit *visit = context;
    return visit->visit(visit->context, leaf->corner, 0);
}

void world_visit_chunks_quickly(World *world, Rect positions, ChunkVisitor *visit, void *context) {
    Visit state = {.visit = visit, .context = context};
    summary_visit(current_summary(world), 0, positions, visit_unread, &state);
}
