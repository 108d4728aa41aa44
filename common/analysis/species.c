// Describes a periodic object from its phases.
#include "analysis/species.h"

#include "analysis/apgcode_write.h"
#include "analysis/divisors.h"
#include "analysis/names.h"
#include "base/memory.h"
#include "base/random.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    HASH_EFFORT = 10 // for each cell
};

// A speed along a line is in lowest terms, and an oblique one is written as it is.
static void format_speed(const Rule *rule, Species *species) {
    int64_t x = llabs(species->dx);
    int64_t y = llabs(species->dy);
    int64_t major = number_max(x, y);
    int64_t minor = number_min(x, y);
    bool is_diagonal = minor == major;
    if (rule->neighborhood == NEIGHBORHOOD_HEXAGONAL) {
        // The six neighbours are orthogonal, and the diagonals lie between them. Of the distances
        // along the three axes, the longest is the sum of the others.
        int64_t z = llabs(species->dx - species->dy);
        major = number_max(major, z);
        minor = number_min(minor, z);
        is_diagonal = major == 2 * minor;
    }

    char *text = species->speed;
    if (minor && !is_diagonal) {
        snprintf(text, SPEED_TEXT_SIZE, "(%" PRId64 ",%" PRId64 ")c/%" PRId64, major, minor,
                 species->period);
        return;
    }
    int64_t cells = is_diagonal ? minor : major;
    int64_t divisor = greatest_common_divisor(cells, species->period);
    char above[24] = "";
    char below[24] = "";
    assert(divisor > 0);
    if (cells > divisor)
        snprintf(above, sizeof above, "%" PRId64, cells / divisor);
    if (species->period > divisor)
        snprintf(below, sizeof below, "/%" PRId64, species->period / divisor);
    snprintf(text, SPEED_TEXT_SIZE, "%sc%s %s", above, below,
             is_diagonal ? "diagonal" : "orthogonal");
}

Species species_make(const Rule *rule, int64_t period, Point shift, const int64_t *populations) {
    Species species = {.kind = shift.x || shift.y ? OBJECT_SPACESHIP
                               : period > 1       ? OBJECT_OSCILLATOR
                                                  : OBJECT_STILL_LIFE,
                       .period = period,
                       .dx = shift.x,
                       .dy = shift.y,
                       .min_population = INT64_MAX};
    for (int64_t i = 0; i < period; i++) {
        species.min_population = number_min(species.min_population, populations[i]);
        species.max_population = number_max(species.max_population, populations[i]);
    }
    if (species.kind == OBJECT_SPACESHIP)
        format_speed(rule, &species);
    return species;
}

Species species_copy(const Species *species) {
    Species copy = *species;
    if (species->apgcode)
        copy.apgcode = memory_copy(species->apgcode, strlen(species->apgcode));
    return copy;
}

// Of the turned cells, wherever they lie. It is a sum, so they need no sorting.
static uint64_t hash_turned(const CellList *cells, Symmetry symmetry) {
    Point origin = cells->cells[0].at;
    Point first = {0, 0};
    for (size_t i = 0; i < cells->count; i++) {
        Point at = cells->cells[i].at;
        at = symmetry_apply(symmetry, (Point){at.x - origin.x, at.y - origin.y});
        first = point_compare(at, first) < 0 ? at : first;
    }
    uint64_t sum = 0;
    for (size_t i = 0; i < cells->count; i++) {
        Point at = cells->cells[i].at;
        at = symmetry_apply(symmetry, (Point){at.x - origin.x, at.y - origin.y});
        uint64_t hash = random_mix((uint64_t)at.x - (uint64_t)first.x + 1);
        hash = random_mix(hash + (uint64_t)at.y - (uint64_t)first.y);
        sum += random_mix(hash + cells->cells[i].state);
    }
    return sum;
}

// `best` is NULL where there is no apgcode.
static void study_phase(Analysis *analysis, const Symmetries *symmetries, const CellList *cells,
                        Buffer *best, Canon *canon) {
    if (cells->count < canon->hashed_count) {
        canon->hashed_count = cells->count;
        canon->hash = UINT64_MAX;
    }
    for (int i = 0; i < symmetries->count && !analysis->limit; i++) {
        if (best)
            analysis_spend(analysis, apgcode_consider(best, cells, symmetries->each[i]));
        if (cells->count == canon->hashed_count &&
            analysis_spend(analysis, HASH_EFFORT * (int64_t)cells->count)) {
            uint64_t hash = hash_turned(cells, symmetries->each[i]);
            canon->hash = hash < canon->hash ? hash : canon->hash;
        }
    }
}

bool species_study(Analysis *analysis, const Symmetries *symmetries, World *world, Species *species,
                   Canon *canon) {
    // What needs the grid's edges has no code, since a code is read on to the open plane.
    bool is_open = world_rule(world)->grid.kind == GRID_UNBOUNDED &&
                   boundaries_are_open(world_boundaries(world));
    bool has_code = analysis->rule.states == 2 && is_open;
    Canon found = {.hashed_count = SIZE_MAX};
    Buffer best = {0};
    CellList cells = {0};
    int64_t phase = 0;
    for (; phase < species->period && analysis_read(analysis, world, &cells); phase++) {
        int parity = analysis_parity(analysis, world_generation(world));
        if (!found.smallest.count && (int64_t)cells.count == species->min_population) {
            found.smallest = cell_list_copy(&cells);
            found.parity = parity;
        }
        // Nor does a code tell a parity: it stands for generation 0.
        if (!parity)
            study_phase(analysis, symmetries, &cells, has_code ? &best : NULL, &found);
        if (!analysis_step(analysis, world, 1))
            break;
    }
    bool is_done = phase == species->period;
    if (is_done && has_code) {
        species->apgcode = apgcode_finish(&best, species);
        species->name = name_of_object(&analysis->rule, species->apgcode);
    }
    // At an edge, the same cells may do something else than they do in the open.
    found.hash += is_open ? 0 : random_mix((uint64_t)species->period);
    if (is_done)
        *canon = found;
    else
        cell_list_free(&found.smallest);
    cell_list_free(&cells);
    buffer_free(&best);
    return is_done;
}
