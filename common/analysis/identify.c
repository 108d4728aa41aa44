// Says what a pattern is, and counts its objects.
#include "analysis/identify.h"

#include "analysis/census.h"
#include "analysis/fate.h"
#include "analysis/sentence.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    // A press is answered quickly, so it looks less far ahead than a census.
    PRESS_GENERATIONS = 512,
    PRESS_EFFORT = 100000000,
    PRESS_GUN_GENERATIONS = 4096,
    PRESS_SHIP_CELLS = 64,
    PRESS_SHIP_PERIOD = 16,
    PRESS_DISTANCE = 4, // from the nearest cell: the middle of a pulsar is empty
};

static bool fail_for_budget(const Analysis *analysis, Error *error) {
    if (analysis->limit)
        return error_set(error, ERROR_TOO_LARGE,
                         "the pattern is too large to examine in the time allowed");
    return error_set(error, ERROR_TOO_LARGE,
                     "the pattern is too large to examine in %zu MiB of memory, which hold %zu "
                     "cells, or fewer if they are scattered",
                     analysis->budget.max_memory_bytes >> 20, analysis->max_cells);
}

bool identify_pattern(const Pattern *pattern, const AnalysisBudget *budget, Identity *identity,
                      Error *error) {
    Analysis analysis = analysis_make(pattern, budget);
    Cycles *cycles = cycles_create(&analysis);
    *identity = (Identity){0};
    bool is_done = fate_follow(cycles, pattern, identity, NULL);
    cycles_destroy(cycles);
    if (is_done)
        sentence_write_summary(identity);
    return is_done || fail_for_budget(&analysis, error);
}

static bool list_cells(Analysis *analysis, const Pattern *pattern, CellList *cells) {
    World *world = analysis_load_pattern(analysis, pattern);
    bool is_listed = world && analysis_read(analysis, world, cells);
    world_destroy(world);
    return is_listed;
}

// The census

static bool count_present(Cycles *cycles, const Pattern *pattern, ObjectCensus *census) {
    CellList cells = {0};
    Parting parting = {0};
    bool is_done = list_cells(cycles_analysis(cycles), pattern, &cells) &&
                   parting_make(cycles, &cells, pattern->generation,
                                parting_full_patience(cells.count), &parting);
    if (is_done) {
        object_census_free(census);
        *census = object_census_make(cycles_analysis(cycles), &parting, (int64_t)cells.count);
    }
    parting_free(&parting);
    cell_list_free(&cells);
    return is_done;
}

// What does not settle is counted at the last checkpoint.
static bool count_settled(Cycles *cycles, const Pattern *pattern, ObjectCensus *census) {
    Identity identity;
    if (!fate_follow(cycles, pattern, &identity, census))
        return false;
    bool is_done = true;
    if (identity.species.kind != OBJECT_OTHER) {
        is_done = count_present(cycles, pattern, census) || census->rows;
        census->is_settled |= identity.species.kind != OBJECT_SPACESHIP;
    } else if (identity.fate == FATE_SETTLES) {
        object_census_free(census);
        *census = identity.objects;
        identity.objects = (ObjectCensus){0};
    } else if (identity.fate == FATE_DIES) {
        object_census_free(census);
        *census = (ObjectCensus){.generations = identity.at, .is_settled = true};
    } else {
        is_done = census->rows;
        census->limit = identity.limit;
    }
    identity_free(&identity);
    return is_done;
}

bool identify_census(const Pattern *pattern, bool settle, const AnalysisBudget *budget,
                     ObjectCensus *census, Error *error) {
    Analysis analysis = analysis_make(pattern, budget);
    Cycles *cycles = cycles_create(&analysis);
    *census = (ObjectCensus){0};
    bool is_done = (settle ? count_settled : count_present)(cycles, pattern, census);
    cycles_destroy(cycles);
    if (!is_done)
        object_census_free(census);
    return is_done || fail_for_budget(&analysis, error);
}

// The object at a cell

// The index of the cell nearest to `at`, or the count if none is near.
static size_t find_nearest(const CellList *cells, Point at) {
    size_t nearest = cells->count;
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < cells->count && rect_has_point(RECT_EVERYWHERE, at); i++) {
        int64_t dx = llabs(cells->cells[i].at.x - at.x);
        int64_t dy = llabs(cells->cells[i].at.y - at.y);
        if (dx <= PRESS_DISTANCE && dy <= PRESS_DISTANCE && dx * dx + dy * dy < least) {
            least = dx * dx + dy * dy;
            nearest = i;
        }
    }
    return nearest;
}

static Identity describe_object(const Analysis *analysis, const CellList *cells,
                                const Parting *parting, uint32_t owner) {
    const Object *object = &parting->objects[owner];
    Identity identity = {.rule = analysis->rule,
                         .bounds = object->place,
                         .generations = number_max(parting->watched, object->cycle->species.period),
                         .species = species_copy(&object->cycle->species)};
    for (size_t i = 0; i < cells->count; i++)
        identity.population += parting->owners[i] == owner;
    return identity;
}

// Follows the cell's cluster alone. False if all of it is periodic objects, or for want of budget.
static bool follow_cluster(Cycles *cycles, const CellList *cells, int64_t generation,
                           const Parting *parting, size_t index, Identity *identity) {
    CellList cluster = {0};
    bool has_strays = false;
    for (size_t i = 0; i < cells->count; i++) {
        if (parting->clusters[i] == parting->clusters[index]) {
            cell_list_add(&cluster, cells->cells[i]);
            has_strays |= parting->owners[i] == NO_OWNER;
        }
    }
    Pattern pattern = {.shape = cell_list_to_shape(&cluster), .generation = generation};
    bool is_done = has_strays && fate_follow(cycles, &pattern, identity, NULL);
    pattern_free(&pattern);
    cell_list_free(&cluster);
    return is_done;
}

// The cells that steps of at most 2 lead to from that one, or more than PRESS_SHIP_CELLS of them.
static CellList gather_near(const CellList *cells, size_t index) {
    CellList left = cell_list_copy(cells);
    CellList near = {0};
    cell_list_add(&near, left.cells[index]);
    left.cells[index].state = 0;
    for (size_t i = 0; i < near.count && near.count <= PRESS_SHIP_CELLS; i++) {
        Rect around = rect_grow((Rect){near.cells[i].at.x, near.cells[i].at.y, 1, 1}, 2);
        size_t end = cell_list_seek(&left, (Point){around.x, around.y + around.h});
        for (size_t at = cell_list_seek(&left, (Point){around.x, around.y}); at < end; at++) {
            if (left.cells[at].state && rect_has_point(around, left.cells[at].at)) {
                cell_list_add(&near, left.cells[at]);
                left.cells[at].state = 0;
            }
        }
    }
    cell_list_free(&left);
    cell_list_sort(&near);
    return near;
}

// A spaceship between a gun and an eater is part of one oscillator, but a press on it means the
// ship.
static bool find_passing_ship(Cycles *cycles, const CellList *cells, int64_t generation,
                              size_t index, Identity *identity) {
    CellList near = gather_near(cells, index);
    Object object = {0};
    bool is_ship = near.count <= PRESS_SHIP_CELLS &&
                   cycles_find(cycles, &near, generation, PRESS_SHIP_PERIOD, &object) &&
                   object.cycle->species.kind == OBJECT_SPACESHIP;
    if (is_ship)
        *identity = (Identity){.rule = cycles_analysis(cycles)->rule,
                               .population = (int64_t)near.count,
                               .bounds = cell_list_bounds(&near),
                               .generations = object.cycle->species.period,
                               .species = species_copy(&object.cycle->species)};
    cell_list_free(&object.cells);
    cell_list_free(&near);
    return is_ship;
}

static bool identify_cell(Cycles *cycles, const CellList *cells, int64_t generation,
                          const Parting *parting, size_t index, Identity *identity) {
    Analysis *analysis = cycles_analysis(cycles);
    uint32_t owner = parting->owners[index];
    bool is_in_ship =
        owner != NO_OWNER && parting->objects[owner].cycle->species.kind == OBJECT_SPACESHIP;
    if (!is_in_ship && find_passing_ship(cycles, cells, generation, index, identity))
        return true;
    if (owner == NO_OWNER)
        return follow_cluster(cycles, cells, generation, parting, index, identity);

    // A block may be part of a gun.
    AnalysisBudget *budget = &analysis->budget;
    budget->max_generations = number_min(budget->max_generations, PRESS_GUN_GENERATIONS);
    budget->max_effort = number_min(budget->max_effort, analysis->effort + PRESS_EFFORT);
    if (is_in_ship || !follow_cluster(cycles, cells, generation, parting, index, identity) ||
        identity->fate != FATE_GUN) {
        identity_free(identity);
        *identity = describe_object(analysis, cells, parting, owner);
    }
    return true;
}

bool identify_object_at(const Pattern *surroundings, Point cell, const AnalysisBudget *budget,
                        Identity *identity, Error *error) {
    Analysis analysis = analysis_make(surroundings, budget);
    *identity = (Identity){0};
    CellList cells = {0};
    if (!list_cells(&analysis, surroundings, &cells))
        return fail_for_budget(&analysis, error);
    size_t index = find_nearest(&cells, cell);
    if (index == cells.count) {
        cell_list_free(&cells);
        return error_set(error, ERROR_NOT_FOUND, "there is no live cell near %" PRId64 ",%" PRId64,
                         cell.x, cell.y);
    }

    Cycles *cycles = cycles_create(&analysis);
    int64_t generation = surroundings->generation;
    Patience patience = {PRESS_GENERATIONS, number_min(PRESS_EFFORT, budget->max_effort / 4)};
    Parting parting;
    bool is_done = parting_make(cycles, &cells, generation, patience, &parting) &&
                   identify_cell(cycles, &cells, generation, &parting, index, identity);
    parting_free(&parting);
    cycles_destroy(cycles);
    cell_list_free(&cells);
    if (is_done)
        sentence_write_summary(identity);
    return is_done || fail_for_budget(&analysis, error);
}
