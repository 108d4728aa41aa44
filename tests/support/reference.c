// A naive, coloured Game of Life to check the engine against.
#include "support/reference.h"

#include "base/map.h"
#include "base/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct Reference {
    Rule rule;
    Map cells; // of ReferenceCell, by Point
};

// What the live cells have told one cell about its neighbourhood.
typedef struct Survey {
    Point at;
    int neighborhood;
    int neighbors;
    int with_bit[COLOR_BITS];
} Survey;

Reference *reference_create(const Rule *rule) {
    Reference *reference = memory_alloc(sizeof *reference);
    *reference = (Reference){*rule, map_make(sizeof(Point))};
    return reference;
}

void reference_destroy(Reference *reference) {
    map_free_with_values(&reference->cells);
    free(reference);
}

void reference_set(Reference *reference, Point cell, int color) {
    free(map_remove(&reference->cells, &cell));
    if (color != CELL_DEAD && rect_has_point(grid_bounds(reference->rule.grid), cell))
        map_put(&reference->cells, &cell,
                memory_copy(&(ReferenceCell){cell, color}, sizeof(ReferenceCell)));
}

int reference_get(const Reference *reference, Point cell) {
    const ReferenceCell *found = map_get(&reference->cells, &cell);
    return found ? found->color : CELL_DEAD;
}

const ReferenceCell *reference_next(const Reference *reference, size_t *at) {
    return map_next(&reference->cells, at);
}

static bool drop_if_within(void *cell, void *area) {
    bool within = rect_has_point(*(const Rect *)area, ((const ReferenceCell *)cell)->at);
    if (within)
        free(cell);
    return within;
}

void reference_erase(Reference *reference, Rect area) {
    map_remove_if(&reference->cells, drop_if_within, &area);
}

void reference_set_rule(Reference *reference, const Rule *rule) {
    Reference old = *reference;
    *reference = (Reference){*rule, map_make(sizeof(Point))};
    const ReferenceCell *cell;
    for (size_t at = 0; (cell = reference_next(&old, &at));)
        reference_set(reference, cell->at, cell->color);
    map_free_with_values(&old.cells);
}

static int64_t wrap(int64_t at, int64_t start, int64_t length) {
    if (at < start)
        return at + length;
    return at >= start + length ? at - length : at;
}

// A survey for each cell that is alive or has a live neighbour.
typedef struct Surveys {
    Map by_place;
    Survey *all;
    size_t count;
} Surveys;

// Tells the cell that has `cell` at (dx, dy) from it.
static void report(Surveys *surveys, Grid grid, const ReferenceCell *cell, int dx, int dy) {
    Point at = {cell->at.x - dx, cell->at.y - dy};
    if (grid.kind == GRID_TORUS) {
        Rect bounds = grid_bounds(grid);
        at = (Point){wrap(at.x, bounds.x, bounds.w), wrap(at.y, bounds.y, bounds.h)};
    }
    Survey *survey = map_get(&surveys->by_place, &at);
    if (!survey) {
        survey = &surveys->all[surveys->count++];
        *survey = (Survey){.at = at};
        map_put(&surveys->by_place, &at, survey);
    }
    survey->neighborhood |= 1 << (3 * (dy + 1) + dx + 1);
    if (dx == 0 && dy == 0)
        return;
    survey->neighbors++;
    for (int bit = 0; bit < COLOR_BITS; bit++)
        survey->with_bit[bit] += cell->color >> bit & 1;
}

static int newborn_color(const Survey *survey) {
    int color = 0;
    for (int bit = 0; bit < COLOR_BITS; bit++)
        if (survey->with_bit[bit] >= (survey->neighbors == 1 ? 1 : 2))
            color |= 1 << bit;
    return color;
}

static void step_once(Reference *reference) {
    Surveys surveys = {map_make(sizeof(Point)),
                       memory_resize(NULL, 9 * reference->cells.count * sizeof(Survey)), 0};
    const ReferenceCell *cell;
    for (size_t at = 0; (cell = reference_next(reference, &at));)
        for (int i = 0; i < 9; i++)
            report(&surveys, reference->rule.grid, cell, i % 3 - 1, i / 3 - 1);

    for (size_t i = 0; i < surveys.count; i++) {
        const Survey *survey = &surveys.all[i];
        bool lives = reference->rule.next[survey->neighborhood];
        if (lives != ((survey->neighborhood & NEIGHBORHOOD_CENTER) != 0))
            reference_set(reference, survey->at, lives ? newborn_color(survey) : CELL_DEAD);
    }
    map_free(&surveys.by_place);
    free(surveys.all);
}

void reference_step(Reference *reference, int64_t generations) {
    for (int64_t generation = 0; generation < generations; generation++)
        step_once(reference);
}

int64_t reference_population(const Reference *reference) {
    return (int64_t)reference->cells.count;
}

Rect reference_bounds(const Reference *reference) {
    Rect bounds = {0};
    const ReferenceCell *cell;
    for (size_t at = 0; (cell = reference_next(reference, &at));)
        bounds = rect_union(bounds, (Rect){cell->at.x, cell->at.y, 1, 1});
    return bounds;
}

Reference *reference_halve(const Reference *reference) {
    Rule unbounded = reference->rule;
    unbounded.grid = (Grid){0};
    Reference *half = reference_create(&unbounded);
    const ReferenceCell *cell;
    for (size_t at = 0; (cell = reference_next(reference, &at));) {
        Point pixel = {cell->at.x >> 1, cell->at.y >> 1};
        int color = CELL_DEAD;
        for (int i = 0; color == CELL_DEAD; i++)
            color = reference_get(reference, (Point){pixel.x * 2 + i % 2, pixel.y * 2 + i / 2});
        reference_set(half, pixel, color);
    }
    return half;
}

typedef struct Comparison {
    const Reference *reference;
    World *world;
    int level;
    int64_t matched;
    bool failed;
} Comparison;

static void compare_cell(Comparison *comparison, Point cell, int color) {
    int expected = reference_get(comparison->reference, cell);
    comparison->matched += color == expected;
    if (color != expected && !comparison->failed)
        fprintf(stderr, "(%" PRId64 ", %" PRId64 ") at level %d has colour %d instead of %d\n",
                cell.x, cell.y, comparison->level, color, expected);
    comparison->failed |= color != expected;
}

static bool compare_chunk(void *context, Point position, uint64_t stamp) {
    (void)stamp;
    Comparison *comparison = context;
    Chunk chunk;
    if (!world_read_chunk(comparison->world, comparison->level, position, &chunk)) {
        fprintf(stderr, "an empty chunk was visited at level %d\n", comparison->level);
        comparison->failed = true;
    }
    for (int y = 0; y < CHUNK_SIDE; y++) {
        for (uint64_t row = chunk.alive.rows[y]; row; row &= row - 1) {
            int x = __builtin_ctzll(row);
            Point cell = {position.x * CHUNK_SIDE + x, position.y * CHUNK_SIDE + y};
            compare_cell(comparison, cell, chunk_get(&chunk, x, y));
        }
    }
    return !comparison->failed;
}

bool reference_matches(const Reference *reference, World *world, int level) {
    Comparison comparison = {.reference = reference, .world = world, .level = level};
    world_visit_chunks(world, level, RECT_EVERYWHERE, compare_chunk, &comparison);
    if (comparison.failed)
        return false;
    if (comparison.matched != reference_population(reference))
        fprintf(stderr, "level %d has %" PRId64 " live cells instead of %" PRId64 "\n", level,
                comparison.matched, reference_population(reference));
    return comparison.matched == reference_population(reference);
}
