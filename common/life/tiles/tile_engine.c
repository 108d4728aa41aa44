// The tile engine: joins a tile map, its stepper and its summary.
#include "life/tiles/tile_engine.h"

#include "base/memory.h"
#include "life/tiles/growth.h"
#include "life/tiles/hotspot.h"
#include "life/tiles/stepper.h"
#include "life/tiles/sweep.h"
#include "life/tiles/tile_read.h"
#include "life/tiles/tilemap_edit.h"
#include "life/tiles/zoom.h"

#include <stdlib.h>
#include <string.h>

enum {
    ERASE_DIRECT_SIDE = 16,        // tiles
    EMPTY_ENGINE_BYTES = 32 << 10, // at most, with its shortest lists
};

typedef struct TileEngine {
    Engine engine;
    Stepper *stepper;
    TileMap map;
} TileEngine;

static TileEngine *self_of(const Engine *engine) {
    return (TileEngine *)engine;
}

static TileMap *map_of(const Engine *engine) {
    return &self_of(engine)->map;
}

static void destroy(Engine *engine) {
    stepper_destroy(self_of(engine)->stepper);
    tilemap_free(map_of(engine));
    free(engine);
}

static size_t memory_bytes(const Engine *engine) {
    return sizeof(TileEngine) + stepper_memory_bytes(self_of(engine)->stepper) +
           tilemap_memory_bytes(map_of(engine));
}

double tile_engine_estimate_bytes(int64_t chunks, int states, bool mixed) {
    return (double)chunks * (double)growth_of_chunk(states, mixed);
}

double tile_engine_most_bytes(Rect area, int states) {
    return EMPTY_ENGINE_BYTES + growth_of_area(area, states);
}

static void trim(Engine *engine) {
    if (map_of(engine)->emptied)
        sweep_tidy(map_of(engine));
}

static void set_rule(Engine *engine, const Rule *rule, int64_t generation) {
    stepper_set_rule(self_of(engine)->stepper, rule, generation);
    tilemap_restart(map_of(engine), rule->grid, map_of(engine)->boundaries);
}

void tile_engine_set_boundaries(Engine *engine, const Boundaries *boundaries) {
    tilemap_restart(map_of(engine), map_of(engine)->topology.grid, boundaries);
}

// Stepping

double tile_engine_effort(const Engine *engine) {
    return stepper_effort(self_of(engine)->stepper);
}

// Some tiles only see their neighbours' cells.
double tile_engine_estimate_chunks(const Engine *engine) {
    return 0.7 * (double)map_of(engine)->tiles.count;
}

StepResult tile_engine_step(Engine *engine, int64_t generations, size_t max_bytes,
                            EffortMeter *meter, double until_effort) {
    TileMap *map = map_of(engine);
    Stepper *stepper = self_of(engine)->stepper;
    int64_t done = 0;
    for (; done < generations && !meter->is_spent && meter->effort < until_effort; done++) {
        if (!map->awake.count) {
            // All that is left is to alternate between the two phases.
            map->phase ^= (int)((generations - done) % 2);
            return (StepResult){generations, STEP_DONE};
        }
        if (memory_bytes(engine) >= max_bytes)
            return (StepResult){done, STEP_MEMORY_FULL};
        stepper_step(stepper);
        meter_add(meter, stepper_effort(stepper));
    }
    return (StepResult){done, STEP_DONE};
}

static void rest(Engine *engine) {
    stepper_rest(self_of(engine)->stepper);
}

// Writing

// Tidying walks all the awake tiles, so it waits until edits have done about as much work.
static void finish_edit(TileMap *map) {
    if (map->emptied > map->awake.count / 4)
        sweep_tidy(map);
}

static void set(Engine *engine, Point cell, int color) {
    if (rect_has_point(map_of(engine)->grid, cell))
        tilemap_set(map_of(engine), cell, color);
    finish_edit(map_of(engine));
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
    Chunk spare;
    tilemap_write_chunk(map, position, mask, chunk_without_states(chunk, map->states, &spare));
}

static void write_chunk(Engine *engine, Point position, const Bitmap *mask, const Chunk *chunk) {
    write_in_grid(map_of(engine), position, mask, chunk);
    finish_edit(map_of(engine));
}

static Summary *current_summary(Engine *engine) {
    counter_update(map_of(engine)->counter, &map_of(engine)->awake);
    return map_of(engine)->summary;
}

typedef struct Erasure {
    TileMap *map;
    Rect area;
} Erasure;

// The tree keeps its shape meanwhile: it gains leaves in a recount, and loses them in a sweep.
static bool erase_leaf(void *context, Node *leaf) {
    const Erasure *erasure = context;
    tilemap_erase(erasure->map, summary_leaf_tile(leaf), erasure->area);
    return true;
}

static size_t estimate_growth(Engine *engine, Map *counted, Point position, const Chunk *chunk) {
    return growth_estimate(map_of(engine), counted, position, chunk);
}

static void erase(Engine *engine, Rect area) {
    TileMap *map = map_of(engine);
    area = rect_intersect(area, map->grid);
    Rect positions = tile_positions(area, map->phase);
    // A small area is looked up tile by tile, so that erasing between steps needs no recount.
    if (positions.w <= ERASE_DIRECT_SIDE && positions.h <= ERASE_DIRECT_SIDE) {
        for (int64_t y = positions.y; y < positions.y + positions.h; y++) {
            for (int64_t x = positions.x; x < positions.x + positions.w; x++) {
                Tile *tile = tilemap_find(map, (Point){x, y});
                if (tile)
                    tilemap_erase(map, tile, area);
            }
        }
    } else {
        summary_visit(current_summary(engine), 0, positions, erase_leaf, &(Erasure){map, area});
    }
    finish_edit(map);
}

// Reading

static int get(Engine *engine, Point cell) {
    return rect_has_point(map_of(engine)->grid, cell) ? tilemap_get(map_of(engine), cell)
                                                      : CELL_DEAD;
}

static int64_t population(Engine *engine) {
    counter_update(map_of(engine)->counter, &map_of(engine)->awake);
    return counter_population(map_of(engine)->counter, map_of(engine)->phase);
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

static int64_t count_cells(Engine *engine, Rect area) {
    Tally tally = {rect_intersect(area, map_of(engine)->grid), map_of(engine)->phase, 0};
    summary_visit(current_summary(engine), 0, tile_positions(tally.area, tally.phase), count_leaf,
                  &tally);
    return tally.cells;
}

static void count_colors(Engine *engine, int64_t counts[COLOR_COUNT]) {
    memcpy(counts, summary_count_colors(current_summary(engine), map_of(engine)->phase),
           COLOR_COUNT * sizeof *counts);
}

static Rect bounds(Engine *engine) {
    return summary_bounds(current_summary(engine), map_of(engine)->phase);
}

static bool find_busiest(Engine *engine, Point *cell) {
    const TileMap *map = map_of(engine);
    const Tile *tile = hotspot_find_tile(map);
    if (!tile)
        tile = summary_find_crowded(current_summary(engine), map->phase);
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

static bool read_chunk(Engine *engine, int level, Point position, Chunk *chunk) {
    bool alive = level == 0 ? read_cells(map_of(engine), position, chunk)
                            : zoom_read_chunk(current_summary(engine), level, position,
                                              map_of(engine)->phase, chunk);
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

static void visit_chunks(Engine *engine, int level, Rect positions, ChunkVisitor *visit,
                         void *context) {
    Visit state = {current_summary(engine), level, map_of(engine)->phase, visit, context};
    summary_visit(state.summary, level, positions, visit_if_alive, &state);
}

static bool visit_unread(void *context, Node *leaf) {
    const Visit *visit = context;
    return visit->visit(visit->context, summary_node_corner(leaf), 0);
}

static void visit_chunks_quickly(Engine *engine, Rect positions, ChunkVisitor *visit,
                                 void *context) {
    Visit state = {.visit = visit, .context = context};
    summary_visit(current_summary(engine), 0, positions, visit_unread, &state);
}

typedef struct ChunkCount {
    int64_t count, limit;
} ChunkCount;

static bool count_chunk(void *context, Point position, uint64_t stamp) {
    (void)position;
    (void)stamp;
    ChunkCount *chunks = context;
    return ++chunks->count < chunks->limit;
}

static int64_t count_chunks(Engine *engine, Rect area, int64_t limit) {
    ChunkCount chunks = {0, limit};
    visit_chunks(engine, 0, rect_coarsen(area, CHUNK_SHIFT), count_chunk, &chunks);
    return number_min(chunks.count, limit);
}

static const EngineOps OPS = {
    .destroy = destroy,
    .memory_bytes = memory_bytes,
    .trim = trim,
    .rest = rest,
    .set_rule = set_rule,
    .set = set,
    .write_chunk = write_chunk,
    .erase = erase,
    .estimate_growth = estimate_growth,
    .get = get,
    .population = population,
    .count_cells = count_cells,
    .count_chunks = count_chunks,
    .count_colors = count_colors,
    .bounds = bounds,
    .find_busiest = find_busiest,
    .read_chunk = read_chunk,
    .visit_chunks = visit_chunks,
    .visit_chunks_quickly = visit_chunks_quickly,
};

Engine *tile_engine_create(Kernel kernel, int threads, ThreadLender lender, const Rule *rule,
                           const Boundaries *boundaries, int64_t generation) {
    TileEngine *self = memory_alloc(sizeof *self);
    self->engine.ops = &OPS;
    tilemap_init(&self->map, rule->grid, boundaries, rule->states);
    self->stepper = stepper_create(&self->map, kernel, threads, lender);
    stepper_set_rule(self->stepper, rule, generation);
    return &self->engine;
}
