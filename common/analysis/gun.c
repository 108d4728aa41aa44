// Recognises a gun.
//
// Spaceships that have already left are set aside. The rest, the core, must come back to itself
// plus a volley of new spaceships. Then the whole is run until the first volley is clear of
// everything, and must be exactly the core, those that had left, and a volley for each period.
#include "analysis/gun.h"

#include "analysis/census.h"
#include "analysis/paths.h"
#include "base/memory.h"

#include <stdlib.h>

enum {
    // The core may come back early with something beside it that it clears away later.
    MAX_TRIES = 4,
    PROBES = 32,
    CELL_EFFORT = 100,
    PAIR_EFFORT = 30,
};

typedef struct Suspect {
    Cycles *cycles;
    Analysis *analysis;
    World *world;
    int64_t generation;
    const Parting *parting;
    bool *has_left; // for each of the parting's objects
    CellList core;
    Rect reach; // of the core in a period
    int64_t period;
    CellList volley_cells; // a period after `generation`
    Parting volley;
} Suspect;

static bool is_spaceship(const Object *object) {
    return object->cycle->species.kind == OBJECT_SPACESHIP;
}

static void find_core(Suspect *suspect, const CellList *cells) {
    const Parting *parting = suspect->parting;
    Rect box = {0};
    for (size_t i = 0; i < cells->count; i++)
        if (parting->owners[i] == NO_OWNER || !is_spaceship(&parting->objects[parting->owners[i]]))
            box = rect_union(box, (Rect){cells->cells[i].at.x, cells->cells[i].at.y, 1, 1});
    Path machinery = path_of_still_box(box);

    suspect->has_left = memory_alloc(parting->object_count * sizeof(bool));
    for (size_t i = 0; i < parting->object_count; i++) {
        const Object *object = &parting->objects[i];
        Path path = path_of_object(object, suspect->generation);
        bool was_hit = object->generation < suspect->generation + parting->watched;
        suspect->has_left[i] = is_spaceship(object) && !was_hit && !paths_meet(&path, &machinery);
    }
    for (size_t i = 0; i < cells->count; i++)
        if (parting->owners[i] == NO_OWNER || !suspect->has_left[parting->owners[i]])
            cell_list_add(&suspect->core, cells->cells[i]);
}

// Reads the world's cells and crosses off the core's. False if one of those is missing.
static bool read_beside_core(Suspect *suspect, CellList *cells) {
    return analysis_read(suspect->analysis, suspect->world, cells) &&
           analysis_spend(suspect->analysis, CELL_EFFORT * (int64_t)suspect->core.count) &&
           cell_list_cross_off(cells, &suspect->core);
}

static void drop_crossed_off(CellList *cells) {
    size_t kept = 0;
    for (size_t i = 0; i < cells->count; i++)
        if (cells->cells[i].state)
            cells->cells[kept++] = cells->cells[i];
    cells->count = kept;
}

// Saves reading the world in most generations.
static bool has_some_of_core(const Suspect *suspect) {
    const CellList *core = &suspect->core;
    for (size_t i = 0; i < core->count; i += core->count / PROBES + 1)
        if (world_get(suspect->world, core->cells[i].at) == CELL_DEAD)
            return false;
    return true;
}

// Whether all that the world holds beside the core is spaceships.
static bool part_volley(Suspect *suspect) {
    Parting *volley = &suspect->volley;
    parting_free(volley);
    drop_crossed_off(&suspect->volley_cells);
    if (!parting_make(suspect->cycles, &suspect->volley_cells,
                      suspect->generation + suspect->period,
                      (Patience){suspect->parting->watched, INT64_MAX}, volley))
        return false;
    for (size_t i = 0; i < volley->object_count; i++)
        if (!is_spaceship(&volley->objects[i]))
            return false;
    return !volley->stray_count;
}

static bool find_period(Suspect *suspect, int64_t max_period) {
    Analysis *analysis = suspect->analysis;
    World *world = suspect->world;
    if (!suspect->core.count ||
        !analysis_write(analysis, world, &suspect->core, (Point){0, 0}, suspect->generation))
        return false;
    int tries = 0;
    while (tries < MAX_TRIES && suspect->period < max_period && analysis_step(analysis, world, 1)) {
        suspect->period++;
        suspect->reach = rect_union(suspect->reach, world_bounds(world));
        if (world_population(world) <= (int64_t)suspect->core.count || !has_some_of_core(suspect) ||
            analysis_parity(analysis, suspect->period) ||
            !read_beside_core(suspect, &suspect->volley_cells))
            continue;
        if (part_volley(suspect))
            return true;
        tries++;
    }
    return false;
}

// Whether the spaceship will miss the core, and every stream but those that keep pace with it.
static bool is_clear(const Suspect *suspect, const Path *ship) {
    Path core = path_of_still_box(suspect->reach);
    const Parting *volley = &suspect->volley;
    if (paths_meet(ship, &core) ||
        !analysis_spend(suspect->analysis, PAIR_EFFORT * (int64_t)volley->object_count))
        return false;
    for (size_t i = 0; i < volley->object_count; i++) {
        Path stream = path_of_object(&volley->objects[i], suspect->generation + suspect->period);
        if (!paths_have_same_velocity(ship, &stream) && paths_cross(ship, &stream))
            return false;
    }
    return true;
}

// Whether the first volley, and those that had left, have nothing ahead of them at that age.
static bool have_escaped(const Suspect *suspect, int64_t age) {
    const Parting *parting = suspect->parting;
    const Parting *volley = &suspect->volley;
    Path *ships = memory_alloc((parting->object_count + volley->object_count) * sizeof *ships);
    size_t count = 0;
    for (size_t i = 0; i < parting->object_count; i++)
        if (suspect->has_left[i])
            ships[count++] = path_of_object(&parting->objects[i], suspect->generation + age);
    for (size_t i = 0; i < volley->object_count; i++)
        ships[count++] = path_of_object(&volley->objects[i], suspect->generation + age);
    bool escaped = true;
    for (size_t i = 0; i < count && escaped; i++)
        escaped = is_clear(suspect, &ships[i]);
    escaped = escaped && paths_stay_apart(suspect->analysis, ships, count, age - suspect->period);
    free(ships);
    return escaped;
}

static bool cross_off_object(Suspect *suspect, CellList *cells, const Object *object, int64_t age) {
    CellList expected = {0};
    bool is_there = cycles_predict(suspect->cycles, object, suspect->generation + age, &expected) &&
                    cell_list_cross_off(cells, &expected);
    cell_list_free(&expected);
    return is_there;
}

static bool runs_as_predicted(Suspect *suspect, const CellList *start, int64_t age) {
    Analysis *analysis = suspect->analysis;
    const Parting *parting = suspect->parting;
    const Parting *volley = &suspect->volley;
    CellList cells = {0};
    bool agrees =
        analysis_write(analysis, suspect->world, start, (Point){0, 0}, suspect->generation) &&
        analysis_step(analysis, suspect->world, age) && read_beside_core(suspect, &cells);
    for (size_t i = 0; i < parting->object_count && agrees; i++)
        agrees =
            !suspect->has_left[i] || cross_off_object(suspect, &cells, &parting->objects[i], age);
    for (int64_t since = age; since > 0 && agrees; since -= suspect->period)
        for (size_t i = 0; i < volley->object_count && agrees; i++)
            agrees = cross_off_object(suspect, &cells, &volley->objects[i], since);
    drop_crossed_off(&cells);
    agrees = agrees && !cells.count;
    cell_list_free(&cells);
    return agrees;
}

bool gun_recognize(Cycles *cycles, const CellList *cells, int64_t generation,
                   const Parting *parting, int64_t max_generations, Gun *gun) {
    Analysis *analysis = cycles_analysis(cycles);
    Suspect suspect = {.cycles = cycles,
                       .analysis = analysis,
                       .world = analysis_create_world(analysis, false, 1),
                       .generation = generation,
                       .parting = parting};
    find_core(&suspect, cells);
    bool is_gun = find_period(&suspect, max_generations / 4);
    int64_t age = 2 * suspect.period;
    while (is_gun && age <= max_generations && !have_escaped(&suspect, age))
        age *= 2;
    is_gun = is_gun && age <= max_generations && runs_as_predicted(&suspect, cells, age);
    if (is_gun)
        *gun = (Gun){
            suspect.period, age,
            object_census_make(analysis, &suspect.volley, (int64_t)suspect.volley_cells.count)};

    world_destroy(suspect.world);
    free(suspect.has_left);
    cell_list_free(&suspect.core);
    cell_list_free(&suspect.volley_cells);
    parting_free(&suspect.volley);
    return is_gun;
}
