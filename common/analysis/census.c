// Counts the objects of a parting by species.
#include "analysis/census.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

// The objects of one species, which lie together once they are sorted.
typedef struct Tally {
    const Object *const *objects;
    size_t count;
} Tally;

// By species, and then by place.
static int compare_objects(const void *left, const void *right) {
    const Object *a = *(const Object *const *)left;
    const Object *b = *(const Object *const *)right;
    if (a->cycle->canon.hash != b->cycle->canon.hash)
        return a->cycle->canon.hash < b->cycle->canon.hash ? -1 : 1;
    int order = point_compare((Point){a->place.x, a->place.y}, (Point){b->place.x, b->place.y});
    return order ? order : (a > b) - (a < b);
}

// The most common first, and of those the smallest.
static int compare_tallies(const void *left, const void *right) {
    const Tally *a = left;
    const Tally *b = right;
    int order = number_compare((int64_t)b->count, (int64_t)a->count);
    if (!order)
        order = number_compare(a->objects[0]->cycle->species.min_population,
                               b->objects[0]->cycle->species.min_population);
    return order ? order : compare_objects(a->objects, b->objects);
}

static size_t list_tallies(const Object **objects, size_t count, Tally *tallies) {
    size_t tally_count = 0;
    qsort(objects, count, sizeof *objects, compare_objects);
    for (size_t i = 0; i < count; i++) {
        if (!i || objects[i]->cycle->canon.hash != objects[i - 1]->cycle->canon.hash)
            tallies[tally_count++] = (Tally){objects + i, 0};
        tallies[tally_count - 1].count++;
    }
    qsort(tallies, tally_count, sizeof *tallies, compare_tallies);
    return tally_count;
}

// NULL if it would take more than *room, which it lessens.
static char *write_pattern(const Rule *rule, const Object *object, size_t *room) {
    const Cycle *cycle = object->cycle;
    // Scattered cells take a chunk each, so the many are not even tried.
    if (cycle->canon.smallest.count > *room / 16)
        return NULL;
    Pattern pattern = {.rule = *rule, .has_rule = true, .generation = cycle->canon.parity};
    CellList cells = cell_list_copy(&cycle->canon.smallest);
    if (!cycle->on_grid) {
        Rect bounds = cell_list_bounds(&cells);
        cell_list_move(&cells, (Point){-bounds.x, -bounds.y});
        pattern.rule.grid = (Grid){0};
    }
    pattern.shape = cell_list_to_shape(&cells);
    Buffer text = {0};
    if (pattern_write(&pattern, FORMAT_RLE, *room, &text, &(Error){0}))
        *room -= text.length;
    else
        buffer_free(&text);
    pattern_free(&pattern);
    cell_list_free(&cells);
    return text.data;
}

// Makes room for `count` places, or for an equal part of those left for that many lists.
static Places allot_places(size_t count, size_t *room, size_t lists_left) {
    size_t listed = count < *room / lists_left ? count : *room / lists_left;
    *room -= listed;
    return (Places){(int64_t)count, memory_alloc(listed * sizeof(Rect)), listed};
}

static Places list_unidentified(const Parting *parting, size_t *room) {
    Places places = allot_places(parting->stray_count, room, 4);
    memcpy(places.bounds, parting->strays, places.listed * sizeof(Rect));
    return places;
}

ObjectCensus object_census_make(const Analysis *analysis, const Parting *parting,
                                int64_t population) {
    size_t count = parting->object_count;
    const Object **objects = memory_alloc(count * sizeof *objects);
    for (size_t i = 0; i < count; i++)
        objects[i] = &parting->objects[i];
    Tally *tallies = memory_alloc(count * sizeof *tallies);
    size_t tally_count = list_tallies(objects, count, tallies);

    size_t place_room = CENSUS_MAX_PLACES;
    size_t text_room = CENSUS_MAX_PATTERN_BYTES;
    ObjectCensus census = {.population = population,
                           .row_count = (size_t)number_min((int64_t)tally_count, CENSUS_MAX_ROWS),
                           .unlisted = (int64_t)count,
                           .unidentified = list_unidentified(parting, &place_room),
                           .is_settled = parting->is_settled,
                           .limit = analysis->limit};
    census.rows = memory_alloc(census.row_count * sizeof *census.rows);
    for (size_t i = 0; i < census.row_count; i++) {
        census.rows[i].species = species_copy(&tallies[i].objects[0]->cycle->species);
        census.rows[i].pattern = write_pattern(&analysis->rule, tallies[i].objects[0], &text_room);
        census.unlisted -= (int64_t)tallies[i].count;
    }
    // The rare come first, since theirs are the places that people look for.
    for (size_t i = census.row_count; i-- > 0;) {
        Places places = census.rows[i].places = allot_places(tallies[i].count, &place_room, i + 1);
        for (size_t j = 0; j < places.listed; j++)
            places.bounds[j] = tallies[i].objects[j]->place;
    }
    free(objects);
    free(tallies);
    return census;
}
