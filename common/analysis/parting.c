// Parts cells into periodic objects, and clusters of the rest.
#include "analysis/parting.h"

#include "analysis/divisors.h"
#include "analysis/paths.h"
#include "analysis/seams.h"
#include "analysis/tracker.h"
#include "analysis/union_find.h"

#include <stdlib.h>

enum {
    SHORT_PERIOD = 4, // is looked for even in the first round
    // After this long, everything in a busy pattern would be one cluster.
    CLUSTER_GENERATIONS = 128,
    ROUND_EFFORT = 60, // for each cell

    FULL_GENERATIONS = 4096,
    FULL_EFFORT = 400000000,
    FULL_CELL_EFFORT = 8000, // about 64 generations
};

typedef struct Round {
    Cycles *cycles;
    Tracker *tracker;
    const CellList *start;
    int64_t start_generation, age;
    Parting *parting;
    // By group: its starting cells, and where its present ones end in `sorted`.
    uint32_t *start_counts, *ends;
    Cell *sorted;
    CellList expected;
    size_t owned_count; // starting cells whose owners were found in this round
    bool has_strays;    // groups that are not objects
} Round;

Patience parting_full_patience(size_t cell_count) {
    return (Patience){FULL_GENERATIONS,
                      number_max(FULL_EFFORT, FULL_CELL_EFFORT * (int64_t)cell_count)};
}

void parting_free(Parting *parting) {
    for (size_t i = 0; i < parting->object_count; i++)
        cell_list_free(&parting->objects[i].cells);
    free(parting->objects);
    free(parting->owners);
    free(parting->clusters);
    free(parting->strays);
    *parting = (Parting){0};
}

Rect parting_place(const Topology *topology, CellList *cells) {
    Rect bounds = cell_list_bounds(cells);
    Rect area = topology->bounds;
    // On a sphere a seam may join two places that are close together.
    bool may_be_cut =
        bounds.w > area.w / 2 || bounds.h > area.h / 2 || topology->grid.kind == GRID_SPHERE;
    if (!may_be_cut || !seams_unfold(topology, cells))
        return bounds;
    Rect whole = cell_list_bounds(cells);
    return whole.w - bounds.w < bounds.h - whole.h ? whole : bounds;
}

// A counting sort, which keeps each group in reading order.
static void sort_by_group(Round *round) {
    const CellList *cells = tracker_cells(round->tracker);
    size_t count = round->start->count;
    round->start_counts = memory_alloc(count * sizeof(uint32_t));
    round->ends = memory_alloc((count + 1) * sizeof(uint32_t));
    round->sorted = memory_alloc(cells->count * sizeof(Cell));
    for (size_t i = 0; i < count; i++)
        round->start_counts[tracker_group(round->tracker, (uint32_t)i)]++;
    for (size_t i = 0; i < cells->count; i++)
        round->ends[tracker_group(round->tracker, cells->cells[i].label) + 1]++;
    for (size_t i = 0; i < count; i++)
        round->ends[i + 1] += round->ends[i];
    for (size_t i = 0; i < cells->count; i++)
        round->sorted[round->ends[tracker_group(round->tracker, cells->cells[i].label)]++] =
            cells->cells[i];
}

static CellList cells_of_group(const Round *round, uint32_t group) {
    uint32_t first = group ? round->ends[group - 1] : 0;
    return (CellList){round->sorted + first, round->ends[group] - first, 0};
}

// Whether the expected cells were there at the start, and are all that the group had. They may be
// more: a spark that died without touching anything is a group of its own. It labels each with its
// index among the starting cells.
static bool match_start(Round *round, uint32_t group) {
    uint32_t own_count = 0;
    for (size_t i = 0; i < round->expected.count; i++) {
        Cell *cell = &round->expected.cells[i];
        const Cell *found = cell_list_find(round->start, *cell);
        if (!found)
            return false;
        cell->label = (uint32_t)(found - round->start->cells);
        uint32_t its_group = tracker_group(round->tracker, cell->label);
        if (its_group == group)
            own_count++;
        else if (cells_of_group(round, its_group).count)
            return false;
    }
    return own_count == round->start_counts[group];
}

// Objects that lose a cell are left without a cycle.
static void add_object(Round *round, Object object) {
    Parting *parting = round->parting;
    for (size_t i = 0; i < round->expected.count; i++) {
        uint32_t *owner = &parting->owners[round->expected.cells[i].label];
        if (*owner < parting->object_count)
            parting->objects[*owner].cycle = NULL;
        *owner = (uint32_t)parting->object_count;
    }
    round->owned_count += round->expected.count;
    object.place = parting_place(&cycles_analysis(round->cycles)->topology, &round->expected);
    parting->objects = memory_reserve(parting->objects, &parting->object_capacity,
                                      parting->object_count + 1, sizeof object);
    parting->objects[parting->object_count++] = object;
}

static void examine_group(Round *round, uint32_t group) {
    CellList cells = cells_of_group(round, group);
    if (!cells.count)
        return;
    Object object = {0};
    if (cycles_find(round->cycles, &cells, round->start_generation + round->age,
                    number_max(round->age, SHORT_PERIOD), &object) &&
        cycles_predict(round->cycles, &object, round->start_generation, &round->expected) &&
        match_start(round, group)) {
        add_object(round, object);
    } else {
        cell_list_free(&object.cells);
        round->has_strays = true;
    }
}

static void drop_replaced_objects(Parting *parting, size_t cell_count) {
    uint32_t *new_indexes = memory_alloc(parting->object_count * sizeof *new_indexes);
    uint32_t kept = 0;
    for (size_t i = 0; i < parting->object_count; i++) {
        Object *object = &parting->objects[i];
        new_indexes[i] = object->cycle ? kept : NO_OWNER;
        if (object->cycle)
            parting->objects[kept++] = *object;
        else
            cell_list_free(&object->cells);
    }
    parting->object_count = kept;
    for (size_t i = 0; i < cell_count; i++)
        if (parting->owners[i] != NO_OWNER)
            parting->owners[i] = new_indexes[parting->owners[i]];
    free(new_indexes);
}

// On a bounded grid, a spaceship has the edges still before it, and any objects at the rim may be
// neighbours.
static bool objects_stay_apart(const Round *round) {
    Analysis *analysis = cycles_analysis(round->cycles);
    const Parting *parting = round->parting;
    Path *paths = memory_alloc(parting->object_count * sizeof *paths);
    int64_t rim_period = 1;
    for (size_t i = 0; i < parting->object_count; i++) {
        const Object *object = &parting->objects[i];
        paths[i] = path_of_object(object, round->start_generation + round->age);
        if (!analysis_is_clear(analysis, rect_grow(paths[i].box, 1)))
            rim_period = least_common_multiple(rim_period, paths[i].period);
        if (analysis_has_edges(analysis) && object->cycle->species.kind == OBJECT_SPACESHIP)
            rim_period = INT64_MAX;
    }
    bool stay_apart = rim_period <= round->age / 2 &&
                      paths_stay_apart(analysis, paths, parting->object_count, round->age);
    free(paths);
    return stay_apart;
}

// False if the budget ended it part way. What it found by then is kept.
static bool run_round(Round round) {
    Analysis *analysis = cycles_analysis(round.cycles);
    Parting *parting = round.parting;
    size_t count = round.start->count;
    if (!tracker_resolve(round.tracker) || !analysis_spend(analysis, ROUND_EFFORT * (int64_t)count))
        return false;
    for (size_t i = 0; i < count && round.age <= CLUSTER_GENERATIONS; i++)
        parting->clusters[i] = tracker_group(round.tracker, (uint32_t)i);

    sort_by_group(&round);
    for (uint32_t group = 0; group < count && !analysis->limit; group++)
        examine_group(&round, group);
    drop_replaced_objects(parting, count);
    free(round.start_counts);
    free(round.ends);
    free(round.sorted);
    cell_list_free(&round.expected);
    if (analysis->limit)
        return false;
    parting->watched = round.age;
    parting->is_settled =
        !round.has_strays && round.owned_count == count && objects_stay_apart(&round);
    return true;
}

typedef struct Clustering {
    Parting *parting;
    const Cell *cells;
} Clustering;

static void join_if_unowned(void *context, const Cell *first, const Cell *second) {
    const Clustering *clustering = context;
    Parting *parting = clustering->parting;
    uint32_t a = (uint32_t)(first - clustering->cells);
    uint32_t b = (uint32_t)(second - clustering->cells);
    if (parting->owners[a] == NO_OWNER && parting->owners[b] == NO_OWNER)
        union_find_join(parting->clusters, a, b);
}

// Puts loose sparks with what is near them.
static void finish_clusters(Parting *parting, const CellList *cells) {
    cell_list_visit_pairs(cells, MAX_PAIR_DISTANCE, join_if_unowned,
                          &(Clustering){parting, cells->cells});
    for (size_t i = 0; i < cells->count; i++)
        parting->clusters[i] = union_find_root(parting->clusters, (uint32_t)i);
}

static void list_strays(Parting *parting, const CellList *cells) {
    Rect *bounds = memory_alloc(cells->count * sizeof *bounds);
    for (size_t i = 0; i < cells->count; i++) {
        Point at = cells->cells[i].at;
        Rect *cluster = &bounds[parting->clusters[i]];
        if (parting->owners[i] == NO_OWNER)
            *cluster = rect_union(*cluster, (Rect){at.x, at.y, 1, 1});
    }
    for (size_t i = 0; i < cells->count; i++)
        if (!rect_is_empty(bounds[i]))
            bounds[parting->stray_count++] = bounds[i];
    parting->strays = memory_resize(bounds, parting->stray_count * sizeof *bounds);
}

bool parting_make(Cycles *cycles, const CellList *cells, int64_t generation, Patience patience,
                  Parting *parting) {
    Analysis *analysis = cycles_analysis(cycles);
    int64_t began = analysis->effort;
    int64_t max_age = number_min(patience.generations, analysis->budget.max_generations);
    *parting = (Parting){.owners = memory_alloc(cells->count * sizeof(uint32_t)),
                         .clusters = union_find_create(cells->count)};
    for (size_t i = 0; i < cells->count; i++)
        parting->owners[i] = NO_OWNER;

    Tracker *tracker = tracker_create(analysis, cells, generation);
    Round round = {.cycles = cycles,
                   .tracker = tracker,
                   .start = cells,
                   .start_generation = generation,
                   .parting = parting};
    while (tracker && tracker_step(tracker)) {
        round.age++;
        if (round.age >= 2 * parting->watched && !run_round(round))
            break;
        if (parting->is_settled || 2 * parting->watched > max_age ||
            analysis->effort - began > patience.effort)
            break;
    }
    tracker_destroy(tracker);
    if (!parting->watched) {
        parting_free(parting);
        return false;
    }
    finish_clusters(parting, cells);
    list_strays(parting, cells);
    return true;
}
