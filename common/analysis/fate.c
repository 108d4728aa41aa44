// Follows a pattern until it recurs, dies, settles or proves to be a gun.
//
// Each generation is compared with the start and with the last checkpoint. Checkpoints come at
// ages that double, and there the cells are parted, since spaceships that escape keep a settled
// pattern from recurring as a whole.
#include "analysis/fate.h"

#include "analysis/census.h"
#include "analysis/divisors.h"
#include "analysis/gun.h"
#include "analysis/paths.h"
#include "analysis/trace.h"

#define MAX_JOINT_PERIOD (INT64_C(1) << 53) // what JSON holds exactly

enum {
    FIRST_CHECKPOINT = 64,
    // While the population has no rhythm, parting gets this part of the effort of stepping.
    RESTLESS_PART = 4,
    LEAST_PATIENCE = 1000000,
    PATIENT_AGE = 512, // the checkpoint at which a pattern that has not spread gets a full parting
    SPARK_REACH = 16,
    GUN_GENERATIONS = 256, // the longest period of a spaceship that a gun may emit
};

typedef struct Run {
    Cycles *cycles;
    Analysis *analysis;
    World *world;
    Trace trace;
    int64_t age;
    int64_t checkpoint_effort; // when the last one was over
    CellList cells;            // of the present, when they are needed
    Identity *identity;
    ObjectCensus *latest;
} Run;

static int64_t generation_at(const Run *run, int64_t age) {
    return run->trace.pattern->generation + age;
}

static bool is_bounded(const Run *run) {
    return analysis_has_edges(run->analysis);
}

static Snapshot take_snapshot(Run *run) {
    Snapshot snapshot = {.age = run->age, .bounds = world_bounds(run->world)};
    analysis_read(run->analysis, run->world, &snapshot.cells);
    return snapshot;
}

// Whether the present is the snapshot again, and how far it has moved.
static bool has_recurred(Run *run, const Snapshot *snapshot, bool may_move, Point *shift) {
    if (run->trace.populations[run->age] != (int64_t)snapshot->cells.count ||
        analysis_parity(run->analysis, run->age - snapshot->age))
        return false;
    Rect bounds = world_bounds(run->world);
    *shift = (Point){bounds.x - snapshot->bounds.x, bounds.y - snapshot->bounds.y};
    return bounds.w == snapshot->bounds.w && bounds.h == snapshot->bounds.h &&
           (may_move || (!shift->x && !shift->y)) &&
           analysis_read(run->analysis, run->world, &run->cells) &&
           cell_list_is_translation(&snapshot->cells, &run->cells);
}

// The verdict stands even if the budget ends before the apgcode is known.
static void report_recurrence(Run *run, Point shift) {
    Species *species = &run->identity->species;
    *species = species_make(&run->analysis->rule, run->age, shift, run->trace.populations);
    Object object;
    if (!cycles_find(run->cycles, &run->trace.start.cells, generation_at(run, 0), run->age,
                     &object))
        return;
    if (object.cycle->species.period == run->age)
        *species = species_copy(&object.cycle->species);
    cell_list_free(&object.cells);
}

static void report_settling(Run *run, const Parting *parting, const Snapshot *settling,
                            int64_t period) {
    Identity *identity = run->identity;
    identity->fate = FATE_SETTLES;
    identity->at = settling->age;
    identity->final_period = period;
    identity->objects = object_census_make(run->analysis, parting, (int64_t)settling->cells.count);
    identity->objects.generations = settling->age;
    identity->objects.is_settled = true;
}

// The whole has come back to the checkpoint, so it stands in for the objects until they are parted.
static void report_cycle(Run *run, Point shift) {
    const Snapshot *checkpoint = &run->trace.checkpoint;
    Cycle cycle = {.species = {.period = run->age - checkpoint->age, .dx = shift.x, .dy = shift.y},
                   .populations = run->trace.populations + checkpoint->age,
                   .on_grid = is_bounded(run)};
    Object whole = {.cycle = &cycle,
                    .cells = checkpoint->cells,
                    .generation = generation_at(run, checkpoint->age)};
    Snapshot settling;
    if (!trace_find_settling(&run->trace, run->cycles, &whole, 1, &settling))
        return;
    Patience patience = parting_full_patience(settling.cells.count);
    patience.generations = number_min(4 * cycle.species.period, INT32_MAX);
    Parting parting;
    if (parting_make(run->cycles, &settling.cells, generation_at(run, settling.age), patience,
                     &parting))
        report_settling(run, &parting, &settling, cycle.species.period);
    parting_free(&parting);
    cell_list_free(&settling.cells);
}

// With which the objects recur together, or 0 if they fly apart or it is past counting.
static int64_t find_joint_period(const Parting *parting) {
    Path first = path_of_object(&parting->objects[0], parting->objects[0].generation);
    int64_t period = 1;
    for (size_t i = 0; i < parting->object_count; i++) {
        Path path = path_of_object(&parting->objects[i], parting->objects[i].generation);
        if (!paths_have_same_velocity(&first, &path))
            return 0;
        period = least_common_multiple(period, path.period);
    }
    return period <= MAX_JOINT_PERIOD ? period : 0;
}

// Returns whether there is no more to learn.
static bool try_settling(Run *run, Parting *parting) {
    Snapshot settling;
    if (!trace_find_settling(&run->trace, run->cycles, parting->objects, parting->object_count,
                             &settling))
        return false;
    int64_t period = find_joint_period(parting);
    report_settling(run, parting, &settling, period);
    cell_list_free(&settling.cells);
    // If it has been so from the start, it is an oscillator or a spaceship, which is yet to be
    // seen.
    return settling.age > 0 || !period || period > run->analysis->budget.max_generations;
}

// On a bounded grid a gun is judged as on the open plane, while nothing has reached an edge.
static bool try_gun(Run *run, const Parting *parting) {
    Rect bounds = world_bounds(run->world);
    Rect margins = {bounds.x - 1, bounds.y - 1, bounds.w + 2, bounds.h + 2};
    int64_t left = run->analysis->budget.max_generations - run->age;
    Gun gun;
    if (!analysis_is_clear(run->analysis, margins) ||
        !gun_recognize(run->cycles, &run->cells, generation_at(run, run->age), parting,
                       number_min(left, 4 * run->age), &gun))
        return false;
    run->identity->fate = FATE_GUN;
    run->identity->gun_period = gun.period;
    run->identity->objects = gun.emitted;
    run->identity->generations = run->age + gun.generations;
    return true;
}

// On a bounded grid a lone object is what it would be on the open plane, even across a seam, if it
// gets through one period unharmed.
static bool try_lone_object(Run *run, const Parting *parting) {
    if (parting->object_count != 1 || parting->stray_count)
        return false;
    const Object *object = &parting->objects[0];
    int64_t unharmed = object->generation - generation_at(run, 0);
    if (unharmed < object->cycle->species.period)
        return false;
    run->identity->species = species_copy(&object->cycle->species);
    run->identity->generations = unharmed;
    return true;
}

static Patience choose_patience(const Run *run, int64_t rhythm, int64_t growth) {
    Patience patience = parting_full_patience(run->cells.count);
    // Many oscillators together have no short rhythm either, but they stay where they are.
    bool stays =
        run->age == PATIENT_AGE &&
        rect_has_rect(rect_grow(run->trace.start.bounds, SPARK_REACH), world_bounds(run->world));
    if (stays)
        return patience;
    patience.generations =
        growth ? number_min(run->age, GUN_GENERATIONS) : number_max(run->age, FIRST_CHECKPOINT);
    if (!rhythm)
        patience.effort =
            LEAST_PATIENCE + (run->analysis->effort - run->checkpoint_effort) / RESTLESS_PART;
    return patience;
}

// Returns whether it came to a final verdict.
static bool examine(Run *run) {
    int64_t growth;
    int64_t rhythm = trace_find_rhythm(&run->trace, run->analysis, &growth);
    if (!run->analysis->limit)
        run->identity->growth_period = growth > 0 ? rhythm : 0;
    Parting parting;
    if (!analysis_read(run->analysis, run->world, &run->cells) ||
        !parting_make(run->cycles, &run->cells, generation_at(run, run->age),
                      choose_patience(run, rhythm, growth), &parting))
        return false;
    if (run->latest) {
        object_census_free(run->latest);
        *run->latest = object_census_make(run->analysis, &parting, (int64_t)run->cells.count);
        run->latest->generations = run->age;
    }
    bool is_final = false;
    if (is_bounded(run) && !run->age)
        is_final = try_lone_object(run, &parting);
    else if (growth > 0)
        is_final = try_gun(run, &parting);
    else if (parting.is_settled && !is_bounded(run))
        is_final = try_settling(run, &parting);
    parting_free(&parting);
    return is_final;
}

static bool pass_checkpoint(Run *run) {
    // Once it is known to be settled, only its period is awaited.
    if (run->identity->fate != FATE_SETTLES && examine(run))
        return true;
    cell_list_free(&run->trace.checkpoint.cells);
    run->trace.checkpoint = take_snapshot(run);
    run->checkpoint_effort = run->analysis->effort;
    return false;
}

// Returns whether the present generation ends the run.
static bool judge(Run *run) {
    Identity *identity = run->identity;
    const Trace *trace = &run->trace;
    bool is_plain_torus = run->analysis->rule.grid.kind == GRID_TORUS &&
                          boundaries_are_open(&run->analysis->boundaries);
    Point shift;
    identity->generations = run->age;
    if (!trace->populations[run->age]) {
        identity->fate = FATE_DIES;
        identity->at = run->age;
        return true;
    }
    if (!run->age)
        return pass_checkpoint(run);
    if (has_recurred(run, &trace->start, !is_bounded(run) || is_plain_torus, &shift)) {
        identity->fate = FATE_UNKNOWN;
        identity->final_period = identity->growth_period = 0;
        object_census_free(&identity->objects);
        report_recurrence(run, shift);
        return true;
    }
    if (trace->checkpoint.age && identity->fate != FATE_SETTLES &&
        has_recurred(run, &trace->checkpoint, !is_bounded(run), &shift)) {
        report_cycle(run, shift);
        return true;
    }
    bool is_due = run->age == number_max(2 * trace->checkpoint.age, FIRST_CHECKPOINT) ||
                  run->age == run->analysis->budget.max_generations;
    return is_due && pass_checkpoint(run);
}

bool fate_follow(Cycles *cycles, const Pattern *pattern, Identity *identity, ObjectCensus *latest) {
    Analysis *analysis = cycles_analysis(cycles);
    Run run = {.cycles = cycles,
               .analysis = analysis,
               .world = analysis_load_pattern(analysis, pattern),
               .trace = {.pattern = pattern},
               .identity = identity,
               .latest = latest};
    if (!run.world)
        return false;
    *identity = (Identity){.rule = analysis->rule,
                           .population = world_population(run.world),
                           .bounds = world_bounds(run.world)};
    run.trace.start = take_snapshot(&run);
    run.checkpoint_effort = analysis->effort;

    bool is_last = false;
    while (trace_add(&run.trace, analysis, world_population(run.world)) && !judge(&run)) {
        is_last = run.age >= analysis->budget.max_generations;
        if (is_last || !analysis_step(analysis, run.world, 1))
            break;
        run.age++;
    }
    bool is_listable = (uint64_t)world_population(run.world) <= analysis->max_cells;
    if (identity->species.kind == OBJECT_OTHER && identity->fate == FATE_UNKNOWN)
        identity->limit = is_last && is_listable && !analysis->limit ? ANALYSIS_GENERATIONS
                                                                     : analysis_blame(analysis);

    world_destroy(run.world);
    trace_free(&run.trace);
    cell_list_free(&run.cells);
    return true;
}
