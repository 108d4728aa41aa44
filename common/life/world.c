// The world: its limits, and whichever engine holds the cells.
#include "life/world.h"

#include "base/memory.h"
#include "life/kernel/kernel.h"
#include "life/selector.h"

#include <assert.h>
#include <stdlib.h>

enum {
    // Up to here chunks make a small enough image, and can be read a few at a time.
    MAX_IMAGED_CHUNKS = 4096
};

struct World {
    Selector *selector;
    int64_t max_generation;
    size_t max_memory_bytes;
};

const char *const WORLD_ENGINE_NAMES[] = {
    [ENGINE_AUTO] = "auto", [ENGINE_TILES] = "tiles", [ENGINE_HASH] = "hash", NULL};

size_t world_kernel_names(const char **names, size_t capacity) {
    Kernel kernels[KERNEL_LIMIT];
    size_t available = kernel_list(kernels);
    size_t count = 0;
    for (; count < available && count < capacity; count++)
        names[count] = kernels[count].name;
    return count;
}

World *world_create(const WorldConfig *config, const Rule *rule, int64_t generation) {
    World *world = memory_alloc(sizeof *world);
    world->selector = selector_create(config, rule, generation);
    world->max_generation = config->max_number ? config->max_number : INT64_MAX;
    world->max_memory_bytes = config->max_memory_bytes;
    return world;
}

World *world_from_tree(const WorldConfig *config, const Rule *rule, int64_t generation,
                       const Quadtree *cells, Error *error) {
    World *world = world_create(config, rule, generation);
    if (world_paste(world, cells, (Point){0, 0}, OWN_COLORS, error))
        return world;
    world_destroy(world);
    return NULL;
}

void world_destroy(World *world) {
    if (!world)
        return;
    selector_destroy(world->selector);
    free(world);
}

static Engine *engine_of(const World *world) {
    return selector_engine(world->selector);
}

const char *world_kernel(const World *world) {
    return selector_kernel(world->selector);
}

WorldEngine world_engine(const World *world) {
    return selector_is_hashed(world->selector) ? ENGINE_HASH : ENGINE_TILES;
}

const Rule *world_rule(const World *world) {
    return selector_rule(world->selector);
}

const Boundaries *world_boundaries(const World *world) {
    return selector_boundaries(world->selector);
}

int64_t world_generation(const World *world) {
    return selector_generation(world->selector);
}

size_t world_memory_bytes(const World *world) {
    return selector_memory_bytes(world->selector);
}

void world_set_memory_limit(World *world, size_t max_memory_bytes) {
    world->max_memory_bytes = max_memory_bytes;
    selector_set_memory_limit(world->selector, max_memory_bytes);
}

void world_trim(World *world) {
    selector_trim(world->selector);
}

bool world_set_rule(World *world, const Rule *rule) {
    return selector_set_rule(world->selector, rule);
}

bool world_set_boundaries(World *world, const Boundaries *boundaries) {
    return selector_set_boundaries(world->selector, boundaries);
}

double world_arena_bytes(Rect arena, int states) {
    return selector_arena_bytes(arena, states);
}

// Stepping

static StepResult advance(World *world, int64_t generations, const StepBudget *budget,
                          bool may_change) {
    int64_t room = world->max_generation - number_max(world_generation(world), 0);
    int64_t allowed = number_min(generations, number_max(room, 0));
    StepResult result = selector_step(world->selector, allowed, budget, may_change);
    if (result.end == STEP_DONE && allowed < generations)
        result.end = STEP_GENERATION_LIMIT;
    return result;
}

StepResult world_advance(World *world, int64_t generations, const StepBudget *budget) {
    return advance(world, generations, budget, true);
}

int64_t world_step(World *world, int64_t generations) {
    return advance(world, generations, NULL, false).generations;
}

// Writing

// Walks the engine and its rival, if it has one.
static Engine *next_engine(const World *world, const Engine *engine) {
    return engine == engine_of(world) ? selector_rival(world->selector) : NULL;
}

void world_set(World *world, Point cell, int color) {
    assert(color >= CELL_DEAD && color < COLOR_COUNT);
    for (Engine *engine = engine_of(world); engine; engine = next_engine(world, engine))
        engine->ops->set(engine, cell, color);
}

void world_write_chunk(World *world, Point position, const Bitmap *mask, const Chunk *chunk) {
    for (Engine *engine = engine_of(world); engine; engine = next_engine(world, engine))
        engine->ops->write_chunk(engine, position, mask, chunk);
}

void world_erase(World *world, Rect area) {
    for (Engine *engine = engine_of(world); engine; engine = next_engine(world, engine))
        engine->ops->erase(engine, area);
}

size_t world_estimate_growth(World *world, Map *counted, Point position, const Chunk *chunk) {
    Engine *engine = engine_of(world);
    return engine->ops->estimate_growth(engine, counted, position, chunk);
}

// Trees

bool world_prefers_tree(World *world) {
    return world_engine(world) == ENGINE_HASH &&
           world_count_chunks(world, RECT_EVERYWHERE, INT64_MAX) > MAX_IMAGED_CHUNKS;
}

Quadtree *world_take_tree(World *world, Rect area) {
    return selector_take_tree(world->selector, area);
}

size_t world_estimate_paste(World *world, const Quadtree *cells, int color, size_t max_bytes) {
    return selector_estimate_paste(world->selector, cells, color, max_bytes);
}

bool world_paste(World *world, const Quadtree *cells, Point offset, int color, Error *error) {
    assert(color >= 0 && color <= OWN_COLORS);
    size_t limit = world->max_memory_bytes ? world->max_memory_bytes : SIZE_MAX;
    Quadtree *moved = quadtree_move(cells, offset, limit, error);
    if (!moved)
        return false;
    bool fits = selector_paste(world->selector, moved, color);
    quadtree_destroy(moved);
    bool may_hash =
        rule_suits_trees(world_rule(world)) && boundaries_are_open(world_boundaries(world));
    return fits ||
           error_set(error, ERROR_TOO_LARGE,
                     "the pattern would pass the memory limit of %zu bytes%s", limit,
                     may_hash ? "" : "; with this rule, grid or walls every cell takes memory");
}

// Reading

int world_get(World *world, Point cell) {
    Engine *engine = engine_of(world);
    return engine->ops->get(engine, cell);
}

int64_t world_population(World *world) {
    Engine *engine = engine_of(world);
    return engine->ops->population(engine);
}

int64_t world_count_cells(World *world, Rect area) {
    Engine *engine = engine_of(world);
    return engine->ops->count_cells(engine, area);
}

int64_t world_count_chunks(World *world, Rect area, int64_t limit) {
    Engine *engine = engine_of(world);
    return engine->ops->count_chunks(engine, area, limit);
}

void world_count_colors(World *world, int64_t counts[COLOR_COUNT]) {
    Engine *engine = engine_of(world);
    engine->ops->count_colors(engine, counts);
}

typedef struct StateSearch {
    World *world;
    int state;
    bool is_found;
} StateSearch;

static bool search_chunk(void *context, Point position, uint64_t stamp) {
    (void)stamp;
    StateSearch *search = context;
    Chunk chunk;
    world_read_chunk(search->world, 0, position, &chunk);
    Bitmap cells;
    chunk_find_states(&chunk, search->state, &cells);
    search->is_found = !bitmap_is_empty(&cells);
    return !search->is_found;
}

bool world_has_state(World *world, int state) {
    assert(state >= 1);
    StateSearch search = {world, state, false};
    if (state < world_rule(world)->states)
        world_visit_chunks_quickly(world, RECT_EVERYWHERE, search_chunk, &search);
    return search.is_found;
}

Rect world_bounds(World *world) {
    Engine *engine = engine_of(world);
    return engine->ops->bounds(engine);
}

bool world_find_busiest(World *world, Point *cell) {
    Engine *engine = engine_of(world);
    return engine->ops->find_busiest(engine, cell);
}

bool world_read_chunk(World *world, int level, Point position, Chunk *chunk) {
    assert(level >= 0 && level <= WORLD_TOP_LEVEL);
    Engine *engine = engine_of(world);
    return engine->ops->read_chunk(engine, level, position, chunk);
}

void world_visit_chunks(World *world, int level, Rect positions, ChunkVisitor *visit,
                        void *context) {
    assert(level >= 0 && level <= WORLD_TOP_LEVEL);
    Engine *engine = engine_of(world);
    engine->ops->visit_chunks(engine, level, positions, visit, context);
}

void world_visit_chunks_quickly(World *world, Rect positions, ChunkVisitor *visit, void *context) {
    Engine *engine = engine_of(world);
    engine->ops->visit_chunks_quickly(engine, positions, visit, context);
}
