// What is remembered of a pattern's past.
#include "analysis/trace.h"

#include "analysis/divisors.h"
#include "analysis/parting.h"
#include "base/memory.h"

#include <stdlib.h>

enum {
    RECENT_PART = 8, // of the trace, in which a rhythm must hold
    COMPARE_EFFORT = 2,
    PREDICT_EFFORT = 20,
};

void trace_free(Trace *trace) {
    free(trace->populations);
    cell_list_free(&trace->start.cells);
    cell_list_free(&trace->checkpoint.cells);
}

bool trace_add(Trace *trace, const Analysis *analysis, int64_t population) {
    if (2 * trace->count * sizeof population > analysis->share_bytes)
        return false;
    trace->populations =
        memory_reserve(trace->populations, &trace->capacity, trace->count + 1, sizeof population);
    trace->populations[trace->count++] = population;
    return true;
}

int64_t trace_find_rhythm(const Trace *trace, Analysis *analysis, int64_t *growth) {
    const int64_t *populations = trace->populations;
    int64_t now = (int64_t)trace->count - 1;
    for (int64_t rhythm = 1; rhythm <= now / 4; rhythm++) {
        int64_t oldest = now - number_max(now / RECENT_PART, rhythm + rhythm / 2);
        *growth = populations[now] - populations[now - rhythm];
        int64_t age = now;
        while (age > oldest &&
               populations[age] + populations[age - 2 * rhythm] == 2 * populations[age - rhythm])
            age--;
        if (!analysis_spend(analysis, COMPARE_EFFORT * (now - age)))
            break;
        if (age == oldest)
            return rhythm;
    }
    *growth = 0;
    return 0;
}

static int compare_cycles(const void *left, const void *right) {
    const Object *a = left;
    const Object *b = right;
    int order = number_compare((int64_t)a->cycle->number, (int64_t)b->cycle->number);
    return order ? order : point_compare(a->cells.cells[0].at, b->cells.cells[0].at);
}

// The first age from which the population has been that of the objects, which all stand at one
// generation. They can have settled no sooner.
static int64_t find_earliest(const Trace *trace, Analysis *analysis, Object *objects,
                             size_t count) {
    qsort(objects, count, sizeof *objects, compare_cycles);
    size_t *ends = memory_alloc(count * sizeof *ends); // of each run of objects with one cycle
    for (size_t i = count; i-- > 0;)
        ends[i] = i + 1 < count && objects[i + 1].cycle == objects[i].cycle ? ends[i + 1] : i + 1;

    int64_t age = (int64_t)trace->count - 1;
    for (; age > 0 && !analysis->limit; age--) {
        int64_t since = trace->pattern->generation + age - 1 - objects[0].generation;
        int64_t population = 0;
        for (size_t i = 0; i < count && analysis_spend(analysis, PREDICT_EFFORT); i = ends[i]) {
            const Cycle *cycle = objects[i].cycle;
            population += (int64_t)(ends[i] - i) *
                          cycle->populations[floor_modulo(since, cycle->species.period)];
        }
        if (population != trace->populations[age - 1])
            break;
    }
    free(ends);
    return age;
}

// The pattern at that age, run again from the checkpoint or from the start.
static World *replay(const Trace *trace, Analysis *analysis, int64_t age) {
    const Snapshot *checkpoint = &trace->checkpoint;
    Pattern pattern = *trace->pattern;
    Shape *shape = NULL;
    if (checkpoint->cells.count && checkpoint->age <= age) {
        shape = cell_list_to_shape(&checkpoint->cells);
        pattern = (Pattern){.shape = shape, .generation = pattern.generation + checkpoint->age};
        age -= checkpoint->age;
    }
    World *world = analysis_load_pattern(analysis, &pattern);
    shape_destroy(shape);
    if (world && analysis_step(analysis, world, age))
        return world;
    world_destroy(world);
    return NULL;
}

// The populations are known to agree, so no cell is left over.
static bool are_these_objects(Cycles *cycles, const CellList *cells, int64_t generation,
                              Object *objects, size_t count) {
    CellList left = cell_list_copy(cells);
    CellList expected = {0};
    size_t i = 0;
    for (; i < count && cycles_predict(cycles, &objects[i], generation, &expected) &&
           cell_list_cross_off(&left, &expected);
         i++)
        objects[i].place = parting_place(&cycles_analysis(cycles)->topology, &expected);
    cell_list_free(&left);
    cell_list_free(&expected);
    return i == count;
}

bool trace_find_settling(const Trace *trace, Cycles *cycles, Object *objects, size_t count,
                         Snapshot *settling) {
    Analysis *analysis = cycles_analysis(cycles);
    *settling = (Snapshot){.age = find_earliest(trace, analysis, objects, count)};
    World *world = replay(trace, analysis, settling->age);
    bool is_found = false;
    while (world && (size_t)settling->age < trace->count &&
           analysis_read(analysis, world, &settling->cells)) {
        is_found = are_these_objects(cycles, &settling->cells,
                                     trace->pattern->generation + settling->age, objects, count);
        if (is_found || !analysis_step(analysis, world, 1))
            break;
        settling->age++;
    }
    world_destroy(world);
    if (!is_found)
        cell_list_free(&settling->cells);
    return is_found;
}
