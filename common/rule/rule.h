// A rule and the grid that it runs on, written as Golly writes them: "B3/S23", "B2-a/S12:T64,64".
#pragma once

#include "base/error.h"
#include "rule/grid.h"

enum {
    NEIGHBORHOOD_COUNT = 512,
    NEIGHBORHOOD_CENTER = 1 << 4,
    RULE_TEXT_SIZE = 160,
    RULE_MAX_STATES = 256,
    RULE_HISTORY_STATES = 7,
    RULE_SUPER_STATES = 26,
};

typedef enum Neighborhood {
    NEIGHBORHOOD_MOORE,
    NEIGHBORHOOD_HEXAGONAL,   // all but NE and SW
    NEIGHBORHOOD_VON_NEUMANN, // N, E, S and W
} Neighborhood;

typedef struct Rule {
    // Whether a cell lives next, by the cells of state 1 in its 3x3 square, in which (dx, dy) is
    // bit 3 * (dy + 1) + (dx + 1). Cells outside the neighbourhood make no difference. This is the
    // rule as it is written, so next[0] is true in a B0 rule.
    bool next[NEIGHBORHOOD_COUNT];
    Neighborhood neighborhood;
    // Whether only the number of neighbours counts. Bit n of the masks then speaks for n of them.
    bool totalistic;
    uint16_t birth, survival;
    int states; // 2, or up to RULE_MAX_STATES in a Generations rule
    Grid grid;
} Rule;

// The bits of the 3x3 square that are a cell's neighbours.
static inline unsigned neighborhood_mask(Neighborhood neighborhood) {
    return neighborhood == NEIGHBORHOOD_MOORE       ? 0757
           : neighborhood == NEIGHBORHOOD_HEXAGONAL ? 0653
                                                    : 0252;
}

// Whether it is a B0 rule in which live and dead swap meaning on odd generations, so that the
// parity of the generation is part of a pattern's state.
static inline bool rule_alternates(const Rule *rule) {
    return rule->next[0] && !rule->next[NEIGHBORHOOD_COUNT - 1];
}

// Rule.next for the cells that a world holds, in the step from an odd generation or an even one.
// In a B0 rule those are the cells that differ from the background.
bool rule_lives_next(const Rule *rule, unsigned cells, bool is_odd);

// Whether HashLife can run it, so that its cells may stay a tree: it has two states, no edges, and
// the same table in every generation.
static inline bool rule_suits_trees(const Rule *rule) {
    return rule->grid.kind == GRID_UNBOUNDED && rule->states == 2 && !rule_alternates(rule);
}

// B3/S23, unbounded.
Rule rule_life(void);
Rule rule_from_counts(uint16_t birth, uint16_t survival);

// Reads any usual spelling or common name. A kind of rule or grid that we do not run is
// ERROR_UNSUPPORTED, by name; anything else wrong is ERROR_BAD_REQUEST.
bool rule_parse(const char *text, Rule *rule, Error *error);

// How many states the cells of a pattern have if this spells a History or Super rule, or else 0.
// rule_parse() reads one as its two-state rule: the odd states are alive, and the rest is marking.
int rule_count_marking_states(const char *text);

// The one canonical spelling: Golly's, but MAP only where no other notation will do.
void rule_format(const Rule *rule, char text[RULE_TEXT_SIZE]);

bool rule_equal(const Rule *a, const Rule *b);
