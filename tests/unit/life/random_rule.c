// Makes random rules and grids.
#include "unit/life/random_rule.h"

#include "base/memory.h"

static bool one_in(Random *random, int odds) {
    return random_between(random, 1, odds) == 1;
}

static void fill_from_counts(Rule *rule) {
    for (unsigned cells = 0; cells < NEIGHBORHOOD_COUNT; cells++)
        rule->next[cells] = (cells & NEIGHBORHOOD_CENTER ? rule->survival : rule->birth) >>
                                __builtin_popcount(cells & neighborhood_mask(rule->neighborhood)) &
                            1;
}

// Most rules with B1 or B2 explode, and an exploding world never sleeps.
static Rule make_totalistic(Random *random, Neighborhood neighborhood) {
    int64_t all = (2 << __builtin_popcount(neighborhood_mask(neighborhood))) - 1;
    Rule rule = {.neighborhood = neighborhood, .totalistic = true, .states = 2};
    rule.birth = (uint16_t)random_between(random, 0, all);
    rule.birth &= one_in(random, 4) ? ~1 : neighborhood == NEIGHBORHOOD_MOORE ? ~7 : ~3;
    rule.survival = (uint16_t)random_between(random, 0, all);
    fill_from_counts(&rule);
    return rule;
}

// Also where only cells outside the neighbourhood differ.
static void set_outcome(Rule *rule, unsigned cells, bool lives) {
    unsigned mask = neighborhood_mask(rule->neighborhood) | NEIGHBORHOOD_CENTER;
    for (unsigned other = 0; other < NEIGHBORHOOD_COUNT; other++)
        if ((other & mask) == (cells & mask))
            rule->next[other] = lives;
}

static unsigned turn_or_flip(unsigned cells, int symmetry) {
    unsigned image = 0;
    for (int i = 0; i < 9; i++) {
        int x = symmetry & 1 ? 2 - i % 3 : i % 3;
        int y = symmetry & 2 ? 2 - i / 3 : i / 3;
        image |= (cells >> i & 1) << (symmetry & 4 ? x * 3 + y : y * 3 + x);
    }
    return image;
}

static Rule flip_some(Random *random, Rule rule, int symmetries) {
    rule.totalistic = false;
    for (int64_t flips = random_between(random, 1, 30); flips > 0; flips--) {
        unsigned cells = (unsigned)random_between(random, 1, NEIGHBORHOOD_COUNT - 1);
        bool lives = !rule.next[cells];
        for (int symmetry = 0; symmetry < symmetries; symmetry++)
            set_outcome(&rule, turn_or_flip(cells, symmetry), lives);
    }
    set_outcome(&rule, 0, false);
    return rule;
}

Rule random_life(Random *random) {
    (void)random;
    return rule_life();
}

Rule random_life_like(Random *random) {
    return make_totalistic(random, NEIGHBORHOOD_MOORE);
}

Rule random_isotropic(Random *random) {
    return flip_some(random, one_in(random, 2) ? rule_life() : random_life_like(random), 8);
}

Rule random_narrow(Random *random) {
    return make_totalistic(random,
                           one_in(random, 2) ? NEIGHBORHOOD_HEXAGONAL : NEIGHBORHOOD_VON_NEUMANN);
}

Rule random_map(Random *random) {
    return flip_some(random, one_in(random, 2) ? random_life_like(random) : random_narrow(random),
                     1);
}

static Rule make_plain(Random *random) {
    RuleMaker *const makers[] = {random_life, random_life_like, random_isotropic, random_narrow,
                                 random_map};
    return makers[random_between(random, 0, ARRAY_LENGTH(makers) - 1)](random);
}

// Turns a tame rule into one that shows as that rule, in every generation or in the even ones.
Rule random_b0(Random *random) {
    Rule shown = make_plain(random);
    Rule rule = shown;
    rule.birth = rule.survival = 0;
    unsigned all = NEIGHBORHOOD_COUNT - 1;
    bool alternates = one_in(random, 2);
    set_outcome(&shown, all, alternates);
    for (unsigned cells = 0; cells <= all; cells++)
        rule.next[cells] = !shown.next[alternates ? cells : cells ^ all];
    for (unsigned cells = 0; cells <= all; cells++)
        *(cells & NEIGHBORHOOD_CENTER ? &rule.survival : &rule.birth) |=
            rule.next[cells] << __builtin_popcount(cells & neighborhood_mask(rule.neighborhood));
    return rule;
}

// Often just before or after another age plane is needed.
Rule random_generations(Random *random) {
    static const int states[] = {3, 3, 3, 4, 4, 5, 6, 7, 9, 10, 17, 18, 48, 129, 130, 255, 256};
    Rule rule = make_plain(random);
    rule.states = states[random_between(random, 0, ARRAY_LENGTH(states) - 1)];
    return rule;
}

Rule random_family(Random *random) {
    RuleMaker *const makers[] = {make_plain, make_plain, random_b0, random_generations};
    return makers[random_between(random, 0, ARRAY_LENGTH(makers) - 1)](random);
}

static int64_t make_side(Random *random) {
    static const int64_t sides[] = {1,  2,   3,   4,   7,   30,  32,  33,
                                    64, 125, 126, 127, 128, 129, 131, GRID_MAX_SIDE};
    return sides[random_between(random, 0, ARRAY_LENGTH(sides) - 1)];
}

Grid random_grid(Random *random) {
    static const GridKind kinds[] = {GRID_PLANE, GRID_TORUS, GRID_TORUS, GRID_KLEIN,
                                     GRID_KLEIN, GRID_CROSS, GRID_SPHERE};
    Grid grid = {.kind = kinds[random_between(random, 0, ARRAY_LENGTH(kinds) - 1)]};
    grid.w = make_side(random);
    grid.h = grid.kind == GRID_SPHERE ? grid.w : make_side(random);
    bool is_horizontal = one_in(random, 2);
    Seam *seam = is_horizontal ? &grid.horizontal : &grid.vertical;
    int64_t *length = is_horizontal ? &grid.w : &grid.h;
    if (grid.kind == GRID_CROSS)
        grid.horizontal.twisted = grid.vertical.twisted = true;
    else if (grid.kind == GRID_KLEIN)
        *seam = (Seam){true, *length % 2 == 0 && one_in(random, 2)};
    else if (grid.kind == GRID_TORUS && one_in(random, 2))
        seam->shift = random_between(random, -200, 200) % *length;
    else if (grid.kind != GRID_SPHERE && one_in(random, 4))
        *length = 0;
    return grid;
}
