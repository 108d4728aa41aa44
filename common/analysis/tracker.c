// Runs cells and sorts them into groups that have not affected each other.
#include "analysis/tracker.h"

#include "analysis/seams.h"
#include "analysis/union_find.h"
#include "base/map.h"

#include <stdlib.h>

#define NO_GROUP UINT32_MAX

enum {
    SQUARE_CELLS = 9,
    CELL_EFFORT = 80,
    GHOST_EFFORT = 60, // more for each cell, on a grid with seams
    CONTACT_EFFORT = 200,
    RESOLVE_EFFORT = 40,
};

// A cell that stayed dead amid several groups. It is kept, since groups that join later may turn
// out to give a birth together.
typedef struct Contact {
    uint32_t groups[SQUARE_CELLS]; // of its live neighbours, numbered as in Rule.next
    uint32_t parity;
} Contact;

struct Tracker {
    Analysis *analysis;
    World *world;
    unsigned neighbors; // the rule's mask
    CellList cells, next;
    uint32_t *parents;
    Contact *contacts;
    size_t contact_count, contact_capacity;
    Map known_contacts;
    bool has_failed;
};

Tracker *tracker_create(Analysis *analysis, const CellList *cells, int64_t generation) {
    Tracker *tracker = memory_alloc(sizeof *tracker);
    *tracker = (Tracker){.analysis = analysis,
                         .world = analysis_create_world(analysis, true, PATTERN_SHARES),
                         .neighbors = neighborhood_mask(analysis->rule.neighborhood),
                         .cells = cell_list_copy(cells),
                         .parents = union_find_create(cells->count),
                         .known_contacts = map_make(sizeof(Contact))};
    for (size_t i = 0; i < cells->count; i++)
        tracker->cells.cells[i].label = (uint32_t)i;
    if (analysis_write(analysis, tracker->world, cells, (Point){0, 0}, generation))
        return tracker;
    tracker_destroy(tracker);
    return NULL;
}

void tracker_destroy(Tracker *tracker) {
    if (!tracker)
        return;
    world_destroy(tracker->world);
    cell_list_free(&tracker->cells);
    cell_list_free(&tracker->next);
    map_free(&tracker->known_contacts);
    free(tracker->parents);
    free(tracker->contacts);
    free(tracker);
}

const CellList *tracker_cells(const Tracker *tracker) {
    return &tracker->cells;
}

uint32_t tracker_group(Tracker *tracker, uint32_t label) {
    return union_find_root(tracker->parents, label);
}

// The cell's bit in the 3x3 square around `center`.
static int square_bit(Point center, Point cell) {
    return (int)(3 * (cell.y - center.y + 1) + cell.x - center.x + 1);
}

static void join_if_touching(void *context, const Cell *first, const Cell *second) {
    Tracker *tracker = context;
    if (first->label != second->label &&
        tracker->neighbors >> square_bit(first->at, second->at) & 1 &&
        analysis_can_see(tracker->analysis, first->at, second->at))
        union_find_join(tracker->parents, first->label, second->label);
}

// Whether the cell at `index` is in row y, and no further right than x.
static bool is_in_row(const CellList *list, size_t index, int64_t y, int64_t x) {
    return index < list->count && list->cells[index].at.y == y && list->cells[index].at.x <= x;
}

// Gives each cell of the next generation the group of all that it came from.
static void hand_down_labels(Tracker *tracker) {
    const CellList *old = &tracker->cells;
    size_t cursors[3] = {0};
    for (size_t i = 0; i < tracker->next.count; i++) {
        Point at = tracker->next.cells[i].at;
        uint32_t group = NO_GROUP;
        for (int row = 0; row < 3; row++) {
            Point first = {at.x - 1, at.y - 1 + row};
            while (cursors[row] < old->count &&
                   point_compare(old->cells[cursors[row]].at, first) < 0)
                cursors[row]++;
            for (size_t j = cursors[row]; is_in_row(old, j, first.y, at.x + 1); j++) {
                const Cell *parent = &old->cells[j];
                if (parent->label != group &&
                    (tracker->neighbors | NEIGHBORHOOD_CENTER) >> square_bit(at, parent->at) & 1 &&
                    analysis_can_see(tracker->analysis, at, parent->at))
                    group = union_find_join(tracker->parents, parent->label,
                                            group == NO_GROUP ? parent->label : group);
            }
        }
        tracker->has_failed |= group == NO_GROUP;
        tracker->next.cells[i].label = group;
    }
}

// Lists the contact's different groups, each with the neighbours that are its own.
static int split_contact(Tracker *tracker, const Contact *contact, uint32_t groups[SQUARE_CELLS],
                         unsigned masks[SQUARE_CELLS]) {
    int count = 0;
    for (int bit = 0; bit < SQUARE_CELLS; bit++) {
        if (contact->groups[bit] == NO_GROUP)
            continue;
        groups[count] = tracker_group(tracker, contact->groups[bit]);
        masks[count] = 0;
        int index = 0;
        while (groups[index] != groups[count])
            index++;
        masks[index] |= 1U << bit;
        count += index == count;
    }
    return count;
}

// Around a cell that is not dead, or that is born, there is only one group by now.
static void note_contact(Tracker *tracker, Point at) {
    Analysis *analysis = tracker->analysis;
    const CellList *list = &tracker->cells;
    Contact contact = {
        .parity = (uint32_t)analysis_parity(analysis, world_generation(tracker->world) - 1)};
    for (int bit = 0; bit < SQUARE_CELLS; bit++)
        contact.groups[bit] = NO_GROUP;
    for (int64_t y = at.y - 1; y <= at.y + 1; y++) {
        for (size_t i = cell_list_seek(list, (Point){at.x - 1, y}); is_in_row(list, i, y, at.x + 1);
             i++) {
            int bit = square_bit(at, list->cells[i].at);
            if (list->cells[i].state == 1 && tracker->neighbors >> bit & 1 &&
                analysis_can_see(analysis, at, list->cells[i].at))
                contact.groups[bit] = tracker_group(tracker, list->cells[i].label);
        }
    }
    uint32_t groups[SQUARE_CELLS];
    unsigned masks[SQUARE_CELLS];
    tracker->has_failed |= !analysis_spend(analysis, CONTACT_EFFORT) ||
                           tracker->contact_count > analysis->max_cells / 2;
    if (split_contact(tracker, &contact, groups, masks) < 2 ||
        map_get(&tracker->known_contacts, &contact))
        return;
    map_put(&tracker->known_contacts, &contact, tracker);
    tracker->contacts = memory_reserve(tracker->contacts, &tracker->contact_capacity,
                                       tracker->contact_count + 1, sizeof contact);
    tracker->contacts[tracker->contact_count++] = contact;
}

static void note_contacts_between(void *context, const Cell *first, const Cell *second) {
    Tracker *tracker = context;
    if (first->label == second->label || tracker->has_failed ||
        tracker_group(tracker, first->label) == tracker_group(tracker, second->label))
        return;
    Rect shared = rect_intersect((Rect){first->at.x - 1, first->at.y - 1, 3, 3},
                                 (Rect){second->at.x - 1, second->at.y - 1, 3, 3});
    shared = boundaries_clip(&tracker->analysis->boundaries,
                             rect_intersect(shared, tracker->analysis->topology.bounds));
    for (int64_t y = shared.y; y < shared.y + shared.h; y++)
        for (int64_t x = shared.x; x < shared.x + shared.w; x++)
            note_contact(tracker, (Point){x, y});
}

bool tracker_step(Tracker *tracker) {
    Analysis *analysis = tracker->analysis;
    bool has_seams = topology_has_ghosts(&analysis->topology);
    int64_t effort = has_seams ? CELL_EFFORT + GHOST_EFFORT : CELL_EFFORT;
    if (!analysis_step(analysis, tracker->world, 1) ||
        !analysis_read(analysis, tracker->world, &tracker->next) ||
        !analysis_spend(analysis, effort * (int64_t)tracker->next.count))
        return false;

    if (has_seams)
        seams_add_ghosts(&analysis->topology, &tracker->cells);
    cell_list_visit_pairs(&tracker->cells, 1, join_if_touching, tracker);
    hand_down_labels(tracker);
    cell_list_visit_pairs(&tracker->cells, 2, note_contacts_between, tracker);

    CellList old = tracker->cells;
    tracker->cells = tracker->next;
    tracker->next = old;
    return !tracker->has_failed;
}

// Joins the groups of each contact at which one of them needs the others, if they are no more than
// `max_groups`. Returns whether it joined any.
static bool join_dependents(Tracker *tracker, int max_groups) {
    bool has_joined = false;
    for (size_t i = 0; i < tracker->contact_count; i++) {
        const Contact *contact = &tracker->contacts[i];
        uint32_t groups[SQUARE_CELLS];
        unsigned masks[SQUARE_CELLS];
        int count = split_contact(tracker, contact, groups, masks);
        bool is_needed = false;
        for (int j = 0; j < count && count > 1 && count <= max_groups; j++)
            is_needed |= rule_lives_next(&tracker->analysis->rule, masks[j], contact->parity);
        for (int j = 1; j < count && is_needed; j++)
            union_find_join(tracker->parents, groups[0], groups[j]);
        has_joined |= is_needed;
    }
    return has_joined;
}

// Pairs come first, since they leave no choice, and may spare a bystander.
bool tracker_resolve(Tracker *tracker) {
    while (analysis_spend(tracker->analysis, RESOLVE_EFFORT * (int64_t)tracker->contact_count))
        if (!join_dependents(tracker, 2) && !join_dependents(tracker, SQUARE_CELLS))
            return true;
    return false;
}
