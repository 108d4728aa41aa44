// Running a forecast.
#include "board/query/forecast.h"

#include "base/memory.h"
#include "base/random.h"
#include "board/edit/chunk_list.h"
#include "board/query/picture.h"
#include "life/shape_world.h"

#include <stdlib.h>
#include <string.h>

#define EFFORT_PER_CHUNK_READ 4

typedef enum Phase {
    PHASE_BEGINNING,
    PHASE_WAITING,   // for the generation at which the pattern is placed
    PHASE_FOLLOWING, // what it changes
    PHASE_TIMING,    // the cells that lie in its path, to find their period
    PHASE_DONE,
} Phase;

struct Forecast {
    Rule rule;
    Boundaries boundaries;
    Shape *surroundings; // at `generation`
    const Shape *pattern;
    int64_t generation, placed_generation, generations;

    Phase phase;
    World *without, *with;
    World *alone; // the pattern by itself, until it meets something
    Rect changed; // the bounds of the cells in which `with` and `without` differ
    Shape *path, *gained, *lost;
    int64_t meets; // ABSENT until it does

    Rect timed;
    uint64_t *hashes; // of that area, for each generation since the placing
    int64_t period;   // the least that the hashes so far allow, or past the most
};

// Where the area's cells can have an effect within so many generations.
static Rect find_reach(Grid grid, Rect area, int64_t generations) {
    Rect reach = rect_grow(area, generations);
    bool crosses_seam = grid.kind > GRID_PLANE && !rect_has_rect(grid_bounds(grid), reach);
    return crosses_seam ? grid_bounds(grid) : reach;
}

// The pattern's effects spread for `generations`, and what they meet may have come from afar for
// as long as it is timed.
Rect forecast_area(Grid grid, Rect bounds, int64_t delay, int64_t generations) {
    return find_reach(grid, bounds, delay + 2 * generations + FORECAST_MAX_PERIOD + 1);
}

Forecast *forecast_create(const Pattern *surroundings, const Shape *pattern, int64_t delay,
                          int64_t generations) {
    Forecast *forecast = memory_alloc(sizeof *forecast);
    *forecast = (Forecast){
        .rule = surroundings->rule,
        .boundaries = surroundings->boundaries,
        .surroundings = surroundings->shape,
        .pattern = pattern,
        .generation = surroundings->generation,
        .placed_generation = surroundings->generation + delay,
        .generations = generations,
        .path = shape_create(),
        .gained = shape_create(),
        .lost = shape_create(),
        .meets = ABSENT,
        .hashes = memory_alloc((size_t)(generations + FORECAST_MAX_PERIOD + 1) * sizeof(uint64_t)),
        .period = 1,
    };
    return forecast;
}

void forecast_destroy(Forecast *forecast) {
    world_destroy(forecast->without);
    world_destroy(forecast->with);
    world_destroy(forecast->alone);
    shape_destroy(forecast->surroundings);
    shape_destroy(forecast->path);
    shape_destroy(forecast->gained);
    shape_destroy(forecast->lost);
    free(forecast->hashes);
    free(forecast);
}

static World *make_world(const Forecast *forecast, const Shape *cells) {
    World *world =
        world_create(&(WorldConfig){.engine = ENGINE_TILES}, &forecast->rule, forecast->generation);
    world_set_boundaries(world, &forecast->boundaries);
    shape_paint(cells, world, 0);
    return world;
}

static int64_t elapsed(const Forecast *forecast) {
    return world_generation(forecast->without) - forecast->placed_generation;
}

// Following

static void add_only_in(Shape *shape, Point position, const Chunk *in, const Chunk *not_in) {
    Bitmap cells;
    for (int y = 0; y < CHUNK_SIDE; y++)
        cells.rows[y] = in->alive.rows[y] & ~not_in->alive.rows[y];
    shape_add_bitmap(shape, position, &cells);
}

// Whether the pattern has added its own cells to the others, and done nothing else.
static bool is_plain_sum(const Forecast *forecast, Point position, const Chunk *without,
                         const Bitmap *changed) {
    Chunk alone;
    world_read_chunk(forecast->alone, 0, position, &alone);
    bool is_same = memcmp(changed, &alone.alive, sizeof *changed) == 0;
    bitmap_keep(&alone.alive, &without->alive);
    return is_same && bitmap_is_empty(&alone.alive);
}

static void compare_chunk(Forecast *forecast, Point position) {
    Chunk with;
    Chunk without;
    Bitmap changed;
    world_read_chunk(forecast->with, 0, position, &with);
    world_read_chunk(forecast->without, 0, position, &without);
    chunk_find_altered(&with, &without, &changed);
    for (int y = 0; y < CHUNK_SIDE; y++)
        changed.rows[y] |= with.alive.rows[y] ^ without.alive.rows[y];
    if (forecast->meets == ABSENT && !is_plain_sum(forecast, position, &without, &changed))
        forecast->meets = elapsed(forecast);

    Rect bounds = bitmap_bounds(&changed);
    bounds.x += position.x * CHUNK_SIDE;
    bounds.y += position.y * CHUNK_SIDE;
    forecast->changed = rect_union(forecast->changed, bounds);
    shape_add_bitmap(forecast->path, position, &changed);
    if (elapsed(forecast) == forecast->generations) {
        add_only_in(forecast->gained, position, &with, &without);
        add_only_in(forecast->lost, position, &without, &with);
    }
}

static void compare(Forecast *forecast, Study *study, Rect area) {
    ChunkList chunks = {0};
    chunk_list_find(&chunks, forecast->with, area, SIZE_MAX);
    chunk_list_find(&chunks, forecast->without, area, SIZE_MAX);
    if (forecast->meets == ABSENT)
        chunk_list_find(&chunks, forecast->alone, area, SIZE_MAX);
    chunk_list_merge(&chunks);
    forecast->changed = (Rect){0};
    for (size_t i = 0; i < chunks.count; i++)
        compare_chunk(forecast, chunks.positions[i]);
    study_add_effort(study, (int64_t)chunks.count * 3 * EFFORT_PER_CHUNK_READ);
    chunk_list_free(&chunks);
}

static void place(Forecast *forecast, Study *study) {
    if (forecast->generation < forecast->placed_generation) {
        shape_destroy(forecast->surroundings);
        forecast->surroundings = shape_from_world(forecast->without, RECT_EVERYWHERE);
        forecast->generation = forecast->placed_generation;
    }
    forecast->with = make_world(forecast, forecast->surroundings);
    forecast->alone = make_world(forecast, forecast->pattern);
    shape_paint(forecast->pattern, forecast->with, 0);
    compare(forecast, study, shape_bounds(forecast->pattern));
}

static void follow(Forecast *forecast, Study *study) {
    study_step(study, forecast->with);
    study_step(study, forecast->without);
    if (forecast->meets == ABSENT)
        study_step(study, forecast->alone);
    compare(forecast, study, find_reach(forecast->rule.grid, forecast->changed, 1));
}

// Timing

static uint64_t hash_chunk(Point position, const Chunk *chunk) {
    uint64_t hash = random_mix(random_mix((uint64_t)position.x) + (uint64_t)position.y);
    for (int y = 0; y < CHUNK_SIDE; y++) {
        hash = random_mix(hash ^ chunk->alive.rows[y]);
        for (int bit = 0; bit < chunk->age_bits; bit++)
            hash = random_mix(hash ^ chunk->ages[bit].rows[y]);
    }
    return hash;
}

static uint64_t hash_timed_area(const Forecast *forecast, Study *study) {
    uint64_t hash = rule_alternates(&forecast->rule) ? world_generation(forecast->without) & 1 : 0;
    ChunkList chunks = {0};
    chunk_list_find(&chunks, forecast->without, forecast->timed, SIZE_MAX);
    for (size_t i = 0; i < chunks.count; i++) {
        Chunk chunk;
        world_read_chunk(forecast->without, 0, chunks.positions[i], &chunk);
        chunk_clip(&chunk, chunks.positions[i], forecast->timed);
        hash += bitmap_is_empty(&chunk.alive) ? 0 : hash_chunk(chunks.positions[i], &chunk);
    }
    study_add_effort(study, (int64_t)chunks.count * EFFORT_PER_CHUNK_READ);
    chunk_list_free(&chunks);
    return hash;
}

static bool repeats_so_far(const Forecast *forecast, int64_t period) {
    int64_t count = elapsed(forecast) + 1 - period;
    return count <= 0 || memcmp(forecast->hashes, forecast->hashes + period,
                                (size_t)count * sizeof(uint64_t)) == 0;
}

// Returns whether the period is still in doubt. One holds if a pattern placed later by any multiple
// of it, up to the longest period, would find the same cells all along its way.
static bool time_generation(Forecast *forecast, Study *study) {
    forecast->hashes[elapsed(forecast)] = hash_timed_area(forecast, study);
    while (forecast->period <= FORECAST_MAX_PERIOD && !repeats_so_far(forecast, forecast->period))
        forecast->period++;
    return forecast->period <= FORECAST_MAX_PERIOD &&
           elapsed(forecast) < forecast->generations + FORECAST_MAX_PERIOD;
}

static void begin_timing(Forecast *forecast, Study *study) {
    Rect touched = rect_union(shape_bounds(forecast->path), shape_bounds(forecast->pattern));
    forecast->timed = find_reach(forecast->rule.grid, touched, 2);
    world_destroy(forecast->without);
    forecast->without = make_world(forecast, forecast->surroundings);
    time_generation(forecast, study);
}

// The whole

static Phase work(Forecast *forecast, Study *study) {
    switch (forecast->phase) {
    case PHASE_BEGINNING:
        forecast->without = make_world(forecast, forecast->surroundings);
        return PHASE_WAITING;
    case PHASE_WAITING:
        if (elapsed(forecast) == 0) {
            place(forecast, study);
            return PHASE_FOLLOWING;
        }
        study_step(study, forecast->without);
        return PHASE_WAITING;
    case PHASE_FOLLOWING:
        if (elapsed(forecast) == forecast->generations || rect_is_empty(forecast->changed)) {
            begin_timing(forecast, study);
            return PHASE_TIMING;
        }
        follow(forecast, study);
        return PHASE_FOLLOWING;
    default:
        study_step(study, forecast->without);
        return time_generation(forecast, study) ? PHASE_TIMING : PHASE_DONE;
    }
}

size_t forecast_memory_bytes(const Forecast *forecast) {
    size_t bytes = shape_memory_bytes(forecast->surroundings) + shape_memory_bytes(forecast->path);
    const World *worlds[] = {forecast->without, forecast->with, forecast->alone};
    for (size_t i = 0; i < ARRAY_LENGTH(worlds); i++)
        bytes += worlds[i] ? world_memory_bytes(worlds[i]) : 0;
    return bytes;
}

bool forecast_work(Forecast *forecast, Study *study) {
    forecast->phase = work(forecast, study);
    return forecast->phase != PHASE_DONE;
}

void forecast_report(const Forecast *forecast, Aim *aim) {
    aim->at_generation = forecast->placed_generation;
    aim->period = forecast->period <= FORECAST_MAX_PERIOD ? forecast->period : ABSENT;
    aim->meets = forecast->meets;
    int64_t last_generation = forecast->placed_generation + forecast->generations;
    picture_of_shape(&aim->path, forecast->path, last_generation);
    picture_of_shape(&aim->gained, forecast->gained, last_generation);
    picture_of_shape(&aim->lost, forecast->lost, last_generation);
}
