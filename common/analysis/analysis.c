// One analysis under way.
#include "analysis/analysis.h"

#include "life/shape_world.h"

#define MAX_GENERATIONS (INT64_C(1) << 30) // keeps products of periods and distances in range

enum {
    SHARES = 16,
    // All the lists and tables that grow with the cells, if each cell is an object of its own.
    BYTES_PER_CELL = 1024,
    WRITING_BATCH = 256, // cells between two looks at the memory

    ASKING_EFFORT = 100000,
    STEP_EFFORT = 300,
    WORLD_BYTES_PER_EFFORT = 12,
    CELLS_PER_EFFORT = 3,
    RIM_EFFORT = 60,     // for each cell at a seam
    READ_EFFORT = 15,    // for each cell
    WRITE_EFFORT = 50,   // the same
    ERASE_EFFORT = 2000, // for a small world
};

Analysis analysis_make(const Pattern *pattern, const AnalysisBudget *budget) {
    size_t max_cells = budget->max_memory_bytes / BYTES_PER_CELL;
    Analysis analysis = {.rule = pattern->rule,
                         .topology = topology_make(pattern->rule.grid),
                         .boundaries = pattern->boundaries,
                         .budget = *budget,
                         .max_cells = max_cells < INT32_MAX ? max_cells : INT32_MAX,
                         .share_bytes = budget->max_memory_bytes / SHARES + 1};
    analysis.budget.max_generations = number_min(budget->max_generations, MAX_GENERATIONS);
    // So that no ghost is taken to lie in one.
    Rect *walls = analysis.boundaries.walls;
    for (size_t i = 0; i < analysis.boundaries.wall_count; i++)
        walls[i] = rect_intersect(walls[i], analysis.topology.bounds);
    return analysis;
}

bool analysis_has_edges(const Analysis *analysis) {
    return analysis->rule.grid.kind != GRID_UNBOUNDED ||
           !boundaries_are_open(&analysis->boundaries);
}

bool analysis_is_clear(const Analysis *analysis, Rect area) {
    const Boundaries *boundaries = &analysis->boundaries;
    return rect_has_rect(boundaries_clip(boundaries, analysis->topology.bounds), area) &&
           !boundaries_divide(boundaries, area);
}

bool analysis_can_see(const Analysis *analysis, Point cell, Point neighbor) {
    const Boundaries *boundaries = &analysis->boundaries;
    return boundaries->wall_count == 0 ||
           boundaries_find_wall(boundaries, cell) == boundaries_find_wall(boundaries, neighbor);
}

bool analysis_spend(Analysis *analysis, int64_t effort) {
    if (analysis->limit)
        return false;
    analysis->effort += effort;
    const AnalysisStop *stop = &analysis->budget.stop;
    if (analysis->effort > analysis->budget.max_effort) {
        analysis->limit = ANALYSIS_EFFORT;
    } else if (stop->is_due && analysis->effort - analysis->asked_at >= ASKING_EFFORT) {
        analysis->asked_at = analysis->effort;
        if (stop->is_due(stop->context, analysis->effort))
            analysis->limit = ANALYSIS_TIME;
    }
    return !analysis->limit;
}

AnalysisLimit analysis_blame(const Analysis *analysis) {
    return analysis->limit ? analysis->limit : ANALYSIS_MEMORY;
}

int analysis_parity(const Analysis *analysis, int64_t generation) {
    return rule_alternates(&analysis->rule) && generation & 1;
}

// Worlds

// Tiles, since every generation is looked at.
static World *create_world(const Analysis *analysis, bool on_grid, int64_t generation,
                           size_t max_bytes) {
    WorldConfig config = {.engine = ENGINE_TILES, .max_memory_bytes = max_bytes};
    Rule rule = analysis->rule;
    if (!on_grid)
        rule.grid = (Grid){0};
    World *world = world_create(&config, &rule, generation);
    if (on_grid)
        world_set_boundaries(world, &analysis->boundaries);
    return world;
}

// A world does not tell its effort, so it is charged as though all its tiles were awake.
static int64_t pass_effort(const World *world) {
    return (int64_t)(world_memory_bytes(world) / WORLD_BYTES_PER_EFFORT);
}

World *analysis_load_pattern(Analysis *analysis, const Pattern *pattern) {
    size_t max_bytes = PATTERN_SHARES * analysis->share_bytes;
    World *world = create_world(analysis, true, pattern->generation & 1, max_bytes);
    Shape *expanded = pattern->tree ? quadtree_expand(pattern->tree, max_bytes) : NULL;
    const Shape *shape = pattern->tree ? expanded : pattern->shape;
    bool fits = shape && shape_paint_within(shape, world, 0, max_bytes);
    shape_destroy(expanded);
    if (fits && analysis_spend(analysis, 8 * pass_effort(world)))
        return world;
    world_destroy(world);
    return NULL;
}

World *analysis_create_world(const Analysis *analysis, bool on_grid, int shares) {
    return create_world(analysis, on_grid, 0, (size_t)shares * analysis->share_bytes);
}

bool analysis_write(Analysis *analysis, World *world, const CellList *cells, Point offset,
                    int64_t generation) {
    if (!analysis_spend(analysis, ERASE_EFFORT + pass_effort(world)))
        return false;
    world_erase(world, RECT_EVERYWHERE);
    world_trim(world);
    if (analysis_parity(analysis, world_generation(world)) != analysis_parity(analysis, generation))
        world_step(world, 1);
    for (size_t first = 0; first < cells->count; first += WRITING_BATCH) {
        int64_t count = number_min(WRITING_BATCH, (int64_t)(cells->count - first));
        cell_list_write(&(CellList){cells->cells + first, (size_t)count, 0}, world, offset);
        if (!analysis_spend(analysis, count * WRITE_EFFORT) ||
            world_memory_bytes(world) > PATTERN_SHARES * analysis->share_bytes)
            return false;
    }
    return true;
}

bool analysis_read(Analysis *analysis, World *world, CellList *cells) {
    int64_t population = world_population(world);
    if ((uint64_t)population > analysis->max_cells ||
        !analysis_spend(analysis, population * READ_EFFORT + 2 * pass_effort(world)))
        return false;
    cell_list_read(cells, world);
    return true;
}

static int64_t step_effort(World *world) {
    Grid grid = world_rule(world)->grid;
    int64_t population = world_population(world);
    int64_t at_seams = 0;
    if (grid.kind != GRID_PLANE)
        at_seams = (grid.w ? 2 * population / grid.w : 0) + (grid.h ? 2 * population / grid.h : 0);
    return STEP_EFFORT + pass_effort(world) + population / CELLS_PER_EFFORT + RIM_EFFORT * at_seams;
}

bool analysis_step(Analysis *analysis, World *world, int64_t generations) {
    for (int64_t i = 0; i < generations; i++)
        if (!analysis_spend(analysis, step_effort(world)) || !world_step(world, 1))
            return false;
    return true;
}
