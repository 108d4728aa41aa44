// Verdicts on seeded soups in random rules, grids and boundaries, checked by the naive model.
// LIFEBOARD_TEST_ROUNDS multiplies the seeds.
#include "subject.h"
#include "support/reference.h"
#include "support/test.h"

#include "base/memory.h"
#include "unit/life/random_rule.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    SEEDS = 400,
    GENERATIONS = 256,
    AFTERWARDS = 100, // generations for which settled objects are watched
};

typedef struct Trial {
    uint64_t seed;
    Pattern pattern;
    Identity identity;
} Trial;

static void require(const Trial *trial, bool is_true, const char *claim) {
    char rule[RULE_TEXT_SIZE];
    rule_format(&trial->pattern.rule, rule);
    if (!is_true)
        fail_msg("seed %" PRIu64 ", %s: \"%s\" But not: %s", trial->seed, rule,
                 trial->identity.summary, claim);
}

static void copy_run(void *context, Point start, int64_t length, int state) {
    for (int64_t i = 0; i < length; i++)
        reference_set_state(context, (Point){start.x + i, start.y}, 0, state);
}

static Reference *run_pattern(const Pattern *pattern, int64_t generations) {
    Reference *reference = reference_create(&pattern->rule);
    reference_set_generation(reference, pattern->generation);
    reference_set_boundaries(reference, &pattern->boundaries);
    shape_visit_runs(pattern->shape, copy_run, reference);
    reference_step(reference, generations);
    return reference;
}

static bool recurs_after(const Pattern *pattern, int64_t generations, Point *shift) {
    Reference *before = run_pattern(pattern, 0);
    Reference *after = run_pattern(pattern, generations);
    *shift = (Point){reference_bounds(after).x - reference_bounds(before).x,
                     reference_bounds(after).y - reference_bounds(before).y};
    bool recurs = reference_population(before) == reference_population(after);
    const ReferenceCell *cell;
    for (size_t at = 0; recurs && (cell = reference_next(before, &at));)
        recurs = cell->state ==
                 reference_get_state(after, (Point){cell->at.x + shift->x, cell->at.y + shift->y});
    reference_destroy(before);
    reference_destroy(after);
    return recurs;
}

static bool has_edges(const Pattern *pattern) {
    return pattern->rule.grid.kind != GRID_UNBOUNDED || !boundaries_are_open(&pattern->boundaries);
}

static void check_species(const Trial *trial, const Pattern *pattern, const Species *species) {
    // It may be across a seam, or about to meet an edge.
    if (species->kind == OBJECT_SPACESHIP && has_edges(pattern))
        return;
    Point shift;
    require(trial, recurs_after(pattern, species->period, &shift), "it recurs");
    require(trial, shift.x == species->dx && shift.y == species->dy, "it moves so far");
}

static int64_t population_after(const Pattern *pattern, int64_t generations) {
    Reference *reference = run_pattern(pattern, generations);
    int64_t population = reference_population(reference);
    reference_destroy(reference);
    return population;
}

static void check_rows(const Trial *trial, int64_t *least, int64_t *most) {
    const ObjectCensus *census = &trial->identity.objects;
    for (size_t i = 0; i < census->row_count; i++) {
        const CensusRow *row = &census->rows[i];
        Pattern pattern;
        assert_true(pattern_read(row->pattern, strlen(row->pattern),
                                 &(PatternLimits){1 << 20, 1 << 24}, &pattern, &(Error){0}));
        // A file cannot hold the wall that an object without a code may lean on.
        if (row->species.apgcode || boundaries_are_open(&trial->pattern.boundaries))
            check_species(trial, &pattern, &row->species);
        pattern_free(&pattern);
        *least += row->places.count * row->species.min_population;
        *most += row->places.count * row->species.max_population;
    }
}

static void check_settled(const Trial *trial) {
    const Identity *identity = &trial->identity;
    int64_t least = 0;
    int64_t most = 0;
    check_rows(trial, &least, &most);
    // What travels round a grid may take longer to recur than it is tracked for.
    bool has_strays = identity->objects.unidentified.count;
    require(trial, !has_strays || has_edges(&trial->pattern), "all its objects are known");
    Reference *reference = run_pattern(&trial->pattern, identity->at);
    require(trial, reference_population(reference) == identity->objects.population,
            "it has that many cells");
    for (int i = 0; i < AFTERWARDS && !has_strays; i++) {
        int64_t population = reference_population(reference);
        require(trial, population >= least && population <= most, "its objects stay");
        reference_step(reference, 1);
    }
    reference_destroy(reference);
}

static void check_gun(const Trial *trial) {
    const Identity *identity = &trial->identity;
    int64_t least = 0;
    int64_t most = 0;
    check_rows(trial, &least, &most);
    if (has_edges(&trial->pattern))
        return;
    // A multiple of the periods of its spaceships, and of the likely ones of any that left before.
    int64_t periods = 12;
    for (size_t i = 0; i < identity->objects.row_count; i++)
        while (periods * identity->gun_period % identity->objects.rows[i].species.period)
            periods *= identity->objects.rows[i].species.period;
    int64_t growth =
        population_after(&trial->pattern, GENERATIONS + periods * identity->gun_period) -
        population_after(&trial->pattern, GENERATIONS);
    require(trial, growth >= periods * least && growth <= periods * most, "it emits those");
}

// Half of the rules lose their easiest births, or nearly every soup would explode.
static Rule make_rule(Random *random) {
    Rule rule = random_family(random);
    if (!rule.next[0] && random_next(random) % 2) {
        for (unsigned cells = 0; cells < NEIGHBORHOOD_COUNT; cells++)
            if (!(cells & NEIGHBORHOOD_CENTER) &&
                __builtin_popcount(cells & neighborhood_mask(rule.neighborhood)) == 1)
                rule.next[cells] = false;
        rule.birth &= ~2U;
    }
    if (random_next(random) % 3 == 0)
        rule.grid = random_grid(random);
    return rule;
}

static Pattern make_soup(Random *random) {
    Pattern pattern = {.shape = shape_create(), .rule = make_rule(random)};
    pattern.generation = random_between(random, 0, 1);
    Rect grid = grid_bounds(pattern.rule.grid);
    int64_t side = random_between(random, 2, 9);
    // In a corner, where the seams are.
    Point corner = {pattern.rule.grid.w ? grid.x : 0, pattern.rule.grid.h ? grid.y : 0};
    Rect area = rect_intersect((Rect){corner.x, corner.y, side, side}, grid);
    for (int64_t y = area.y; y < area.y + area.h; y++)
        for (int64_t x = area.x; x < area.x + area.w; x++)
            if (random_next(random) % 5 < 2)
                shape_add_run(pattern.shape, (Point){x, y}, 1, 1);
    // The wall's corner lies in the soup, and the arena's just outside it.
    if (random_next(random) % 4 == 0)
        pattern.boundaries.walls[pattern.boundaries.wall_count++] =
            (Rect){corner.x + side / 2, corner.y + side / 3, 9, 7};
    if (random_next(random) % 6 == 0)
        pattern.boundaries.arena = (Rect){corner.x - 1, corner.y, 24, 20};
    return pattern;
}

TEST(the_model_bears_out_every_verdict) {
    const char *rounds = getenv("LIFEBOARD_TEST_ROUNDS");
    uint64_t seeds = SEEDS * (rounds ? strtoull(rounds, NULL, 10) : 1);
    AnalysisBudget budget = {GENERATIONS, 100000000, 8 << 20, {0}};
    int periodic = 0;
    int fates[FATE_GUN + 1] = {0};
    for (uint64_t seed = 0; seed < seeds; seed++) {
        Trial trial = {.seed = seed, .pattern = make_soup(&(Random){seed})};
        const Identity *identity = &trial.identity;
        assert_true(identify_pattern(&trial.pattern, &budget, &trial.identity, &(Error){0}));
        if (identity->species.kind != OBJECT_OTHER) {
            check_species(&trial, &trial.pattern, &identity->species);
        } else if (identity->fate == FATE_DIES) {
            require(&trial, !population_after(&trial.pattern, identity->at), "it is dead then");
            require(&trial, !identity->at || population_after(&trial.pattern, identity->at - 1),
                    "it lives until then");
        } else if (identity->fate == FATE_SETTLES) {
            check_settled(&trial);
        } else if (identity->fate == FATE_GUN) {
            check_gun(&trial);
        }
        periodic += identity->species.kind != OBJECT_OTHER;
        fates[identity->fate]++;
        identity_free(&trial.identity);
        pattern_free(&trial.pattern);
    }
    print_message("%d periodic, %d die, %d settle, %d guns\n", periodic, fates[FATE_DIES],
                  fates[FATE_SETTLES], fates[FATE_GUN]);
    assert_true(periodic > 0 && fates[FATE_DIES] > 0 && fates[FATE_SETTLES] > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_model_bears_out_every_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
