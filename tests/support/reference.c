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
    int64_t generation;
    Boundaries boundaries;
};

// What the live cells have told one cell about its neighbourhood.
typedef struct Survey {
    Point at;
    int neighborhood;
    int parents;
    int with_bit[COLOR_BITS];
} Survey;

Reference *reference_create(const Rule *rule) {
    Reference *reference = memory_alloc(sizeof *reference);
    *reference = (Reference){.rule = *rule, .cells = map_make(sizeof(Point))};
    return reference;
}

void reference_destroy(Reference *reference) {
    map_free_with_values(&reference->cells);
    free(reference);
}

void reference_set_state(Reference *reference, Point cell, int color, int state) {
    Rect arena = reference->boundaries.arena;
    free(map_remove(&reference->cells, &cell));
    if (color != CELL_DEAD && state < reference->rule.states &&
        (arena.w == 0 || rect_has_point(arena, cell)) &&
        rect_has_point(grid_bounds(reference->rule.grid), cell))
        map_put(&reference->cells, &cell,
                memory_copy(&(ReferenceCell){cell, color, state}, sizeof(ReferenceCell)));
}

void reference_set(Reference *reference, Point cell, int color) {
    reference_set_state(reference, cell, color, 1);
}

int reference_get(const Reference *reference, Point cell) {
    const ReferenceCell *found = map_get(&reference->cells, &cell);
    return found ? found->color : CELL_DEAD;
}

int reference_get_state(const Reference *reference, Point cell) {
    const ReferenceCell *found = map_get(&reference->cells, &cell);
    return found ? found->state : 0;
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
    *reference = (Reference){*rule, map_make(sizeof(Point)), old.generation, old.boundaries};
    const ReferenceCell *cell;
    for (size_t at = 0; (cell = reference_next(&old, &at));)
        reference_set_state(reference, cell->at, cell->color, cell->state);
    map_free_with_values(&old.cells);
}

void reference_set_boundaries(Reference *reference, const Boundaries *boundaries) {
    reference->boundaries = *boundaries;
    Rule rule = reference->rule;
    reference_set_rule(reference, &rule);
}

void reference_set_generation(Reference *reference, int64_t generation) {
    reference->generation = generation;
}

static int64_t wrap(int64_t at, int64_t length) {
    return (at % length + length) % length;
}

// The cell that one just outside a grid with joined edges stands for.
static Point fold(Grid grid, Point cell) {
    Rect bounds = grid_bounds(grid);
    int64_t x = cell.x - bounds.x;
    int64_t y = cell.y - bounds.y;
    int past_x = x < 0 ? -1 : x >= bounds.w;
    int past_y = y < 0 ? -1 : y >= bounds.h;
    if (past_x && past_y && (grid.kind == GRID_CROSS || grid.kind == GRID_SPHERE))
        return (Point){cell.x - past_x, cell.y - past_y};
    if (grid.kind == GRID_SPHERE)
        return (Point){bounds.x + y - past_y, bounds.y + x - past_x};
    if (past_y)
        x = grid.horizontal.twisted ? -1 - x - grid.horizontal.shift
                                    : x + past_y * grid.horizontal.shift;
    if (past_x)
        y = grid.vertical.twisted ? -1 - y - grid.vertical.shift : y + past_x * grid.vertical.shift;
    return (Point){bounds.x + wrap(x, bounds.w), bounds.y + wrap(y, bounds.h)};
}

// A survey for each cell that is not dead, or is next to such a cell.
typedef struct Surveys {
    const Reference *reference;
    Rect bounds;
    bool is_joined;
    Map by_place;
    Survey *all;
    size_t count;
} Surveys;

static Survey *find_survey(Surveys *surveys, Point at) {
    Survey *survey = map_get(&surveys->by_place, &at);
    if (!survey) {
        survey = &surveys->all[surveys->count++];
        *survey = (Survey){.at = at};
        map_put(&surveys->by_place, &at, survey);
    }
    return survey;
}

// The wall that the cell is in, or NULL.
static const Rect *wall_at(const Reference *reference, Point cell) {
    const Boundaries *boundaries = &reference->boundaries;
    for (size_t i = 0; i < boundaries->wall_count; i++)
        if (rect_has_point(boundaries->walls[i], cell))
            return &boundaries->walls[i];
    return NULL;
}

// Notes the cell, which may be NULL, as number `i` of the survey's 3x3 square.
static void note(Survey *survey, const Reference *reference, int i, const ReferenceCell *cell) {
    static const char *const squares[] = {[NEIGHBORHOOD_MOORE] = "oooo.oooo",
                                          [NEIGHBORHOOD_HEXAGONAL] = "oo.o.o.oo",
                                          [NEIGHBORHOOD_VON_NEUMANN] = ".o.o.o.o."};
    if (!cell || cell->state != 1 || wall_at(reference, cell->at) != wall_at(reference, survey->at))
        return;
    survey->neighborhood |= 1 << i;
    if (squares[reference->rule.neighborhood][i] != 'o')
        return;
    survey->parents++;
    for (int bit = 0; bit < COLOR_BITS; bit++)
        survey->with_bit[bit] += cell->color >> bit & 1;
}

// Those across a seam get only a survey, and look for themselves.
static void tell_neighbors(Surveys *surveys, const ReferenceCell *cell) {
    const Rule *rule = &surveys->reference->rule;
    for (int i = 0; i < 9; i++) {
        Point at = {cell->at.x - (i % 3 - 1), cell->at.y - (i / 3 - 1)};
        if (rect_has_point(surveys->bounds, at))
            note(find_survey(surveys, at), surveys->reference, i, cell);
        else if (surveys->is_joined)
            find_survey(surveys, fold(rule->grid, at));
    }
}

static void look_across_seams(const Surveys *surveys, Survey *survey) {
    const Reference *reference = surveys->reference;
    for (int i = 0; i < 9 && !wall_at(reference, survey->at); i++) {
        Point at = {survey->at.x + i % 3 - 1, survey->at.y + i / 3 - 1};
        if (rect_has_point(surveys->bounds, at))
            continue;
        at = fold(reference->rule.grid, at);
        note(survey, reference, i, map_get(&reference->cells, &at));
    }
}

static int newborn_color(const Survey *survey) {
    int color = 0;
    for (int bit = 0; bit < COLOR_BITS; bit++)
        if (survey->with_bit[bit] >= (survey->parents == 1 ? 1 : 2))
            color |= 1 << bit;
    return color;
}

// Where the background is alive, a cell that is kept here is really dead.
static bool lives_next(const Reference *reference, int neighborhood) {
    const bool *next = reference->rule.next;
    int all = NEIGHBORHOOD_COUNT - 1;
    int background = next[0] && (next[all] || reference->generation % 2 != 0) ? all : 0;
    return next[neighborhood ^ background] != next[background];
}

static void step_cell(Reference *reference, const Survey *survey) {
    const ReferenceCell *cell = map_get(&reference->cells, &survey->at);
    bool lives = lives_next(reference, survey->neighborhood);
    if (!cell && lives)
        reference_set(reference, survey->at, newborn_color(survey));
    else if (cell && (cell->state > 1 || !lives))
        reference_set_state(reference, survey->at, cell->color, cell->state + 1);
}

static void step_once(Reference *reference) {
    Grid grid = reference->rule.grid;
    Surveys surveys = {
        .reference = reference,
        .bounds = grid_bounds(grid),
        .is_joined = grid.kind != GRID_UNBOUNDED && grid.kind != GRID_PLANE,
        .by_place = map_make(sizeof(Point)),
        .all = memory_resize(NULL, 9 * reference->cells.count * sizeof(Survey)),
    };
    const ReferenceCell *cell;
    for (size_t at = 0; (cell = reference_next(reference, &at));)
        tell_neighbors(&surveys, cell);
    for (size_t i = 0; surveys.is_joined && i < surveys.count; i++)
        look_across_seams(&surveys, &surveys.all[i]);
    for (size_t i = 0; i < surveys.count; i++)
        step_cell(reference, &surveys.all[i]);
    reference->generation++;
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
        for (int i = 0; i < 4 && color == CELL_DEAD; i++) {
            Point quarter = {pixel.x * 2 + i % 2, pixel.y * 2 + i / 2};
            if (reference_get_state(reference, quarter) == 1)
                color = reference_get(reference, quarter);
        }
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

static void compare_cell(Comparison *comparison, Point cell, int color, int state) {
    int expected_color = reference_get(comparison->reference, cell);
    int expected_state = reference_get_state(comparison->reference, cell);
    bool matches = color == expected_color && state == expected_state;
    comparison->matched += matches;
    if (!matches && !comparison->failed)
        fprintf(stderr,
                "(%" PRId64 ", %" PRId64
                ") at level %d has colour %d and state %d, not %d and %d\n",
                cell.x, cell.y, comparison->level, color, state, expected_color, expected_state);
    comparison->failed |= !matches;
}

static bool compare_chunk(void *context, Point position, uint64_t stamp) {
    (void)stamp;
    Comparison *comparison = context;
    Chunk chunk;
    bool may_be_blank = comparison->level > 0 && comparison->reference->rule.states > 2;
    if (!world_read_chunk(comparison->world, comparison->level, position, &chunk) &&
        !may_be_blank) {
        fprintf(stderr, "an empty chunk was visited at level %d\n", comparison->level);
        comparison->failed = true;
    }
    for (int y = 0; y < CHUNK_SIDE; y++) {
        for (uint64_t row = chunk.alive.rows[y]; row; row &= row - 1) {
            int x = __builtin_ctzll(row);
            Point cell = {position.x * CHUNK_SIDE + x, position.y * CHUNK_SIDE + y};
            compare_cell(comparison, cell, chunk_get(&chunk, x, y), chunk_get_state(&chunk, x, y));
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
