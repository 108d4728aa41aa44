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
    Forecast *self = memory_alloc(sizeof *self);
    *self = (Forecast){
        .rule = surroundings->rule,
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
    return self;
}

void forecast_destroy(Forecast *self) {
    world_destroy(self->without);
    world_destroy(self->with);
    world_destroy(self->alone);
    shape_destroy(self->surroundings);
    shape_destroy(self->path);
    shape_destroy(self->gained);
    shape_destroy(self->lost);
    free(self->hashes);
    free(self);
}

static World *make_world(const Forecast *self, const Shape *cells) {
    World *world =
        world_create(&(WorldConfig){.engine = ENGINE_TILES}, &self->rule, self->generation);
    shape_paint(cells, world, 0);
    return world;
}

static int64_t elapsed(const Forecast *self) {
    return world_generation(self->without) - self->placed_generation;
}

// Following

static void add_only_in(Shape *shape, Point position, const Chunk *in, const Chunk *not_in) {
    Bitmap cells;
    for (int y = 0; y < CHUNK_SIDE; y++)
        cells.rows[y] = in->alive.rows[y] & ~not_in->alive.rows[y];
    shape_add_bitmap(shape, position, &cells);
}

// Whether the pattern has added its own cells to the others, and done nothing else.
static bool is_plain_sum(const Forecast *self, Point position, const Chunk *without,
                         const Bitmap *changed) {
    Chunk alone;
    world_read_chunk(self->alone, 0, position, &alone);
    bool is_same = memcmp(changed, &alone.alive, sizeof *changed) == 0;
    bitmap_keep(&alone.alive, &without->alive);
    return is_same && bitmap_is_empty(&alone.alive);
}

static void compare_chunk(Forecast *self, Point position) {
    Chunk with;
    Chunk without;
    Bitmap changed;
    world_read_chunk(self->with, 0, position, &with);
    world_read_chunk(self->without, 0, position, &without);
    chunk_find_altered(&with, &without, &changed);
    for (int y = 0; y < CHUNK_SIDE; y++)
        changed.rows[y] |= with.alive.rows[y] ^ without.alive.rows[y];
    if (self->meets == ABSENT && !is_plain_sum(self, position, &without, &changed))
        self->meets = elapsed(self);

    Rect bounds = bitmap_bounds(&changed);
    bounds.x += position.x * CHUNK_SIDE;
    bounds.y += position.y * CHUNK_SIDE;
    self->changed = rect_union(self->changed, bounds);
    shape_add_bitmap(self->path, position, &changed);
    if (elapsed(self) == self->generations) {
        add_only_in(self->gained, position, &with, &without);
        add_only_in(self->lost, position, &without, &with);
    }
}

static void compare(Forecast *self, Study *study, Rect area) {
    ChunkList chunks = {0};
    chunk_list_find(&chunks, self->with, area, SIZE_MAX);
    chunk_list_find(&chunks, self->without, area, SIZE_MAX);
    if (self->meets == ABSENT)
        chunk_list_find(&chunks, self->alone, area, SIZE_MAX);
    chunk_list_merge(&chunks);
    self->changed = (Rect){0};
    for (size_t i = 0; i < chunks.count; i++)
        compare_chunk(self, chunks.positions[i]);
    study_add_effort(study, (int64_t)chunks.count * 3 * EFFORT_PER_CHUNK_READ);
    chunk_list_free(&chunks);
}

static void place(Forecast *self, Study *study) {
    if (self->generation < self->placed_generation) {
        shape_destroy(self->surroundings);
        self->surroundings = shape_from_world(self->without, RECT_EVERYWHERE);
        self->generation = self->placed_generation;
    }
    self->with = make_world(self, self->surroundings);
    self->alone = make_world(self, self->pattern);
    shape_paint(self->pattern, self->with, 0);
    compare(self, study, shape_bounds(self->pattern));
}

static void follow(Forecast *self, Study *study) {
    study_step(study, self->with);
    study_step(study, self->without);
    if (self->meets == ABSENT)
        study_step(study, self->alone);
    compare(self, study, find_reach(self->rule.grid, self->changed, 1));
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

static uint64_t hash_timed_area(const Forecast *self, Study *study) {
    uint64_t hash = rule_alternates(&self->rule) ? world_generation(self->without) & 1 : 0;
    ChunkList chunks = {0};
    chunk_list_find(&chunks, self->without, self->timed, SIZE_MAX);
    for (size_t i = 0; i < chunks.count; i++) {
        Chunk chunk;
        world_read_chunk(self->without, 0, chunks.positions[i], &chunk);
        chunk_clip(&chunk, chunks.positions[i], self->timed);
        hash += bitmap_is_empty(&chunk.alive) ? 0 : hash_chunk(chunks.positions[i], &chunk);
    }
    study_add_effort(study, (int64_t)chunks.count * EFFORT_PER_CHUNK_READ);
    chunk_list_free(&chunks);
    return hash;
}

static bool repeats_so_far(const Forecast *self, int64_t period) {
    int64_t count = elapsed(self) + 1 - period;
    return count <= 0 ||
           memcmp(self->hashes, self->hashes + period, (size_t)count * sizeof(uint64_t)) == 0;
}

// Returns whether the period is still in doubt. One holds if a pattern placed later by any multiple
// of it, up to the longest period, would find the same cells all along its way.
static bool time_generation(Forecast *self, Study *study) {
    self->hashes[elapsed(self)] = hash_timed_area(self, study);
    while (self->period <= FORECAST_MAX_PERIOD && !repeats_so_far(self, self->period))
        self->period++;
    return self->period <= FORECAST_MAX_PERIOD &&
           elapsed(self) < self->generations + FORECAST_MAX_PERIOD;
}

static void begin_timing(Forecast *self, Study *study) {
    Rect touched = rect_union(shape_bounds(self->path), shape_bounds(self->pattern));
    self->timed = find_reach(self->rule.grid, touched, 2);
    world_destroy(self->without);
    self->without = make_world(self, self->surroundings);
    time_generation(self, study);
}

// The whole

static Phase work(Forecast *self, Study *study) {
    switch (self->phase) {
    case PHASE_BEGINNING:
        self->without = make_world(self, self->surroundings);
        return PHASE_WAITING;
    case PHASE_WAITING:
        if (elapsed(self) == 0) {
            place(self, study);
            return PHASE_FOLLOWING;
        }
        study_step(study, self->without);
        return PHASE_WAITING;
    case PHASE_FOLLOWING:
        if (elapsed(self) == self->generations || rect_is_empty(self->changed)) {
            begin_timing(self, study);
            return PHASE_TIMING;
        }
        follow(self, study);
        return PHASE_FOLLOWING;
    default:
        study_step(study, self->without);
        return time_generation(self, study) ? PHASE_TIMING : PHASE_DONE;
    }
}

size_t forecast_memory_bytes(const Forecast *self) {
    size_t bytes = shape_memory_bytes(self->surroundings) + shape_memory_bytes(self->path);
    const World *worlds[] = {self->without, self->with, self->alone};
    for (size_t i = 0; i < ARRAY_LENGTH(worlds); i++)
        bytes += worlds[i] ? world_memory_bytes(worlds[i]) : 0;
    return bytes;
}

bool forecast_work(Forecast *self, Study *study) {
    self->phase = work(self, study);
    return self->phase != PHASE_DONE;
}

void forecast_report(const Forecast *self, Aim *aim) {
    aim->at_generation = self->placed_generation;
    aim->period = self->period <= FORECAST_MAX_PERIOD ? self->period : ABSENT;
    aim->meets = self->meets;
    int64_t last_generation = self->placed_generation + self->generations;
    picture_of_shape(&aim->path, self->path, last_generation);
    picture_of_shape(&aim->gained, self->gained, last_generation);
    picture_of_shape(&aim->lost, self->lost, last_generation);
}
