// Runs cells alone to see whether they recur.
#include "analysis/cycle.h"

#include "analysis/divisors.h"
#include "analysis/seams.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/random.h"

#include <stdlib.h>

enum {
    LOOKUP_EFFORT = 15, // for each cell
    SEAM_EFFORT = 200,  // the same
    // A cycle's apgcode and its place in the map, at most.
    CYCLE_EXTRA_BYTES = 2048,
};

struct Cycles {
    Analysis *analysis;
    Symmetries symmetries;
    World *worlds[2]; // by Cycle.on_grid
    Map by_fingerprint;
    size_t bytes;
    CellList scratch;
};

Cycles *cycles_create(Analysis *analysis) {
    Cycles *cycles = memory_alloc(sizeof *cycles);
    cycles->analysis = analysis;
    cycles->symmetries = symmetries_of_rule(&analysis->rule);
    cycles->worlds[false] = analysis_create_world(analysis, false, 1);
    if (analysis_has_edges(analysis))
        cycles->worlds[true] = analysis_create_world(analysis, true, 1);
    cycles->by_fingerprint = map_make(2 * sizeof(uint64_t));
    return cycles;
}

static void destroy_cycle(Cycle *cycle) {
    species_free(&cycle->species);
    cell_list_free(&cycle->canon.smallest);
    free(cycle->populations);
    free(cycle);
}

void cycles_destroy(Cycles *cycles) {
    Cycle *cycle;
    for (size_t at = 0; (cycle = map_next(&cycles->by_fingerprint, &at));)
        destroy_cycle(cycle);
    map_free(&cycles->by_fingerprint);
    world_destroy(cycles->worlds[false]);
    world_destroy(cycles->worlds[true]);
    cell_list_free(&cycles->scratch);
    free(cycles);
}

Analysis *cycles_analysis(const Cycles *cycles) {
    return cycles->analysis;
}

// How far the cells are moved for their run: to the middle of a tile, so that most need no other.
static Point find_offset(const CellList *cells, bool on_grid) {
    Rect bounds = cell_list_bounds(cells);
    return on_grid ? (Point){0, 0}
                   : (Point){CHUNK_SIDE / 2 - bounds.x - bounds.w / 2,
                             CHUNK_SIDE / 2 - bounds.y - bounds.h / 2};
}

static void take_fingerprint(const CellList *cells, Point offset, uint64_t seed,
                             uint64_t fingerprint[2]) {
    uint64_t a = seed;
    uint64_t b = ~seed;
    for (size_t i = 0; i < cells->count; i++) {
        Cell cell = cells->cells[i];
        a = random_mix(a + (uint64_t)(cell.at.x + offset.x)) + cell.state;
        b = random_mix(b + (uint64_t)(cell.at.y + offset.y)) + a;
    }
    fingerprint[0] = a;
    fingerprint[1] = b;
}

// The bounds of each phase, each moved back by how far the object has come by then.
static Rect find_reach(const Rect *bounds, const Species *species) {
    Rect reach = {0};
    for (int64_t phase = 0; phase < species->period; phase++) {
        Rect box = bounds[phase];
        int64_t x = -phase * species->dx;
        int64_t y = -phase * species->dy;
        reach = rect_union(reach, (Rect){box.x + floor_divide(x, species->period),
                                         box.y + floor_divide(y, species->period),
                                         box.w + (x % species->period != 0),
                                         box.h + (y % species->period != 0)});
    }
    return reach;
}

// Runs the world, which holds the cells, until they recur. It fills in the cycle's species,
// populations and reach, or leaves its period 0.
static void run_to_recurrence(Cycles *cycles, World *world, const CellList *cells, Point offset,
                              int64_t max_period, Cycle *cycle) {
    Analysis *analysis = cycles->analysis;
    Rect *bounds = NULL;
    size_t capacities[2] = {0};
    max_period = number_min(max_period, (int64_t)(analysis->share_bytes / (4 * sizeof(Rect))));
    for (int64_t age = 0;; age++) {
        size_t needed = (size_t)age + 1;
        bounds = memory_reserve(bounds, &capacities[0], needed, sizeof *bounds);
        cycle->populations =
            memory_reserve(cycle->populations, &capacities[1], needed, sizeof(int64_t));
        Rect box = bounds[age] = world_bounds(world);
        int64_t population = cycle->populations[age] = world_population(world);
        Point shift = {box.x - bounds[0].x, box.y - bounds[0].y};
        if (age && population == (int64_t)cells->count && box.w == bounds[0].w &&
            box.h == bounds[0].h && !analysis_parity(analysis, age) &&
            !(cycle->on_grid && (shift.x || shift.y)) &&
            analysis_read(analysis, world, &cycles->scratch) &&
            cell_list_is_translation(cells, &cycles->scratch)) {
            cycle->species = species_make(&analysis->rule, age, shift, cycle->populations);
            cycle->reach = find_reach(bounds, &cycle->species);
            cycle->reach.x -= cells->cells[0].at.x + offset.x;
            cycle->reach.y -= cells->cells[0].at.y + offset.y;
            break;
        }
        if (!population || age >= max_period || !analysis_step(analysis, world, 1))
            break;
    }
    free(bounds);
}

static size_t cycle_bytes(const Cycle *cycle) {
    return sizeof *cycle + CYCLE_EXTRA_BYTES + 2 * (size_t)cycle->species.period * sizeof(int64_t) +
           (size_t)cycle->species.min_population * sizeof(Cell);
}

static const Cycle *find_cycle(Cycles *cycles, const CellList *cells, int64_t generation,
                               int64_t max_period, bool on_grid) {
    Analysis *analysis = cycles->analysis;
    if (!analysis_spend(analysis, LOOKUP_EFFORT * (int64_t)cells->count))
        return NULL;
    Point offset = find_offset(cells, on_grid);
    uint64_t fingerprint[2];
    uint64_t seed = random_mix(2 + 2 * (uint64_t)analysis_parity(analysis, generation) + on_grid);
    take_fingerprint(cells, offset, seed, fingerprint);
    Cycle *cycle = map_get(&cycles->by_fingerprint, fingerprint);
    World *world = cycles->worlds[on_grid];
    if (cycle || !analysis_write(analysis, world, cells, offset, generation))
        return cycle;

    cycle = memory_alloc(sizeof *cycle);
    *cycle = (Cycle){.number = cycles->by_fingerprint.count, .on_grid = on_grid};
    run_to_recurrence(cycles, world, cells, offset, max_period, cycle);
    if (!cycle->species.period || cycles->bytes + cycle_bytes(cycle) > 2 * analysis->share_bytes ||
        !species_study(analysis, &cycles->symmetries, world, &cycle->species, &cycle->canon)) {
        destroy_cycle(cycle);
        return NULL;
    }
    cycles->bytes += cycle_bytes(cycle);
    map_put(&cycles->by_fingerprint, fingerprint, cycle);
    return cycle;
}

bool cycles_predict(Cycles *cycles, const Object *object, int64_t generation, CellList *cells) {
    Analysis *analysis = cycles->analysis;
    const Species *species = &object->cycle->species;
    int64_t periods = floor_divide(generation - object->generation, species->period);
    int64_t phase = floor_modulo(generation - object->generation, species->period);
    Point offset = {0, 0};
    if (phase) {
        World *world = cycles->worlds[object->cycle->on_grid];
        offset = find_offset(&object->cells, object->cycle->on_grid);
        if (!analysis_write(analysis, world, &object->cells, offset, object->generation) ||
            !analysis_step(analysis, world, phase) || !analysis_read(analysis, world, cells))
            return false;
    } else {
        cells->count = 0;
        for (size_t i = 0; i < object->cells.count; i++)
            cell_list_add(cells, object->cells.cells[i]);
    }
    cell_list_move(cells,
                   (Point){periods * species->dx - offset.x, periods * species->dy - offset.y});
    seams_fold(&analysis->topology, cells);
    // The caller's search for each cell is charged here too.
    return analysis_spend(analysis, 4 * LOOKUP_EFFORT * (int64_t)cells->count);
}

// Whether the object, whose cells on the grid are these, gets through a period there as it does on
// the open plane. An edge may cut it, or a seam bring it up against itself.
static bool is_unharmed_by_edges(Cycles *cycles, const Object *object, const CellList *cells) {
    Analysis *analysis = cycles->analysis;
    const Cycle *cycle = object->cycle;
    int64_t period = cycle->species.period;
    Point first = object->cells.cells[0].at;
    int64_t margin = 1 + number_max(llabs(cycle->species.dx), llabs(cycle->species.dy));
    Rect reach = {first.x + cycle->reach.x - margin, first.y + cycle->reach.y - margin,
                  cycle->reach.w + 2 * margin, cycle->reach.h + 2 * margin};
    World *world = cycles->worlds[true];
    if (!world || analysis_is_clear(analysis, reach))
        return true;

    bool agrees = analysis_write(analysis, world, cells, (Point){0, 0}, object->generation);
    for (int64_t age = 1; age <= period && agrees; age++)
        agrees = analysis_step(analysis, world, 1) &&
                 world_population(world) == cycle->populations[age % period];
    CellList expected = {0};
    agrees = agrees && analysis_read(analysis, world, &cycles->scratch) &&
             cycles_predict(cycles, object, object->generation + period, &expected) &&
             cell_list_cross_off(&cycles->scratch, &expected);
    cell_list_free(&expected);
    return agrees;
}

// The open plane comes first, since only there does an object have a code and a name.
bool cycles_find(Cycles *cycles, const CellList *cells, int64_t generation, int64_t max_period,
                 Object *object) {
    Analysis *analysis = cycles->analysis;
    const Topology *topology = &analysis->topology;
    *object = (Object){.cycle = find_cycle(cycles, cells, generation, max_period, false),
                       .cells = cell_list_copy(cells),
                       .generation = generation};
    if (!object->cycle && topology_has_ghosts(topology) &&
        analysis_spend(analysis, SEAM_EFFORT * (int64_t)cells->count) &&
        seams_unfold(topology, &object->cells))
        object->cycle = find_cycle(cycles, &object->cells, generation, max_period, false);
    if (object->cycle && is_unharmed_by_edges(cycles, object, cells))
        return true;

    cell_list_free(&object->cells);
    object->cycle =
        cycles->worlds[true] ? find_cycle(cycles, cells, generation, max_period, true) : NULL;
    if (object->cycle)
        object->cells = cell_list_copy(cells);
    return object->cycle;
}
