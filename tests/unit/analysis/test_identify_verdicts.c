// What identify says of patterns whose facts are known.
#include "subject.h"
#include "support/test.h"

#include "analysis/species.h"
#include "base/memory.h"

typedef struct Periodic {
    const char *rule, *picture;
    ObjectKind kind;
    int64_t period, dx, dy, min_population, max_population;
    const char *apgcode, *speed, *name; // NULL for none
} Periodic;

static const char *or_empty(const char *text) {
    return text ? text : "";
}

static void check_periodic(Pattern pattern, const Periodic *expected) {
    Identity identity = subject_identify(pattern);
    const Species *species = &identity.species;
    assert_string_equal(or_empty(species->apgcode), or_empty(expected->apgcode));
    assert_string_equal(or_empty(species->name), or_empty(expected->name));
    assert_string_equal(species->speed, or_empty(expected->speed));
    assert_int_equal(species->kind, expected->kind);
    assert_int_equal(species->period, expected->period);
    assert_int_equal(species->dx, expected->dx);
    assert_int_equal(species->dy, expected->dy);
    assert_int_equal(species->min_population, expected->min_population);
    assert_int_equal(species->max_population, expected->max_population);
    identity_free(&identity);
}

static void check_each(const Periodic *cases, size_t count) {
    for (size_t i = 0; i < count; i++)
        check_periodic(subject_of(cases[i].rule, cases[i].picture), &cases[i]);
}

static const Periodic GLIDER = {LIFE, GLIDER_PICTURE, OBJECT_SPACESHIP, 4,       1, 1, 5,
                                5,    "xq4_153",      "c/4 diagonal",   "glider"};

TEST(life_objects_have_their_published_facts) {
    const Periodic cases[] = {
        {LIFE, BLOCK_PICTURE, OBJECT_STILL_LIFE, 1, 0, 0, 4, 4, "xs4_33", NULL, "block"},
        {LIFE, "oo.oo/oo.oo", OBJECT_STILL_LIFE, 1, 0, 0, 8, 8, "xs8_rr", NULL, NULL},
        {LIFE, BLINKER_PICTURE, OBJECT_OSCILLATOR, 2, 0, 0, 3, 3, "xp2_7", NULL, "blinker"},
        {LIFE, PULSAR_PICTURE, OBJECT_OSCILLATOR, 3, 0, 0, 48, 72,
         "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", NULL, "pulsar"},
        {LIFE, PENTADECATHLON_PICTURE, OBJECT_OSCILLATOR, 15, 0, 0, 12, 40, "xp15_4r4z4r4", NULL,
         "pentadecathlon"},
        GLIDER,
        {LIFE, LWSS_PICTURE, OBJECT_SPACESHIP, 4, -2, 0, 9, 12, "xq4_6frc", "c/2 orthogonal",
         "lightweight spaceship"},
    };
    check_each(cases, ARRAY_LENGTH(cases));
}

TEST(speeds_are_written_as_people_write_them) {
    const struct {
        const char *rule;
        Point shift;
        int64_t period;
        const char *speed;
    } cases[] = {
        {LIFE, {0, -2}, 5, "2c/5 orthogonal"},    {LIFE, {-8, 8}, 96, "c/12 diagonal"},
        {LIFE, {-1, 2}, 6, "(2,1)c/6"},           {LIFE, {4, 2}, 12, "(4,2)c/12"},
        {"B2/S34H", {2, 2}, 8, "c/4 orthogonal"}, {"B2/S34H", {1, -1}, 7, "c/7 diagonal"},
        {"B2/S34H", {1, 2}, 7, "c/7 diagonal"},   {"B2/S34H", {-1, 2}, 9, "(3,1)c/9"},
    };
    const int64_t populations[96] = {0};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        Rule rule = scene_rule(cases[i].rule);
        Species species = species_make(&rule, cases[i].period, cases[i].shift, populations);
        assert_string_equal(species.speed, cases[i].speed);
    }
}

// The MAP of a rule in which each cell takes the state of its neighbour at that bit.
static Rule copying_rule(int bit) {
    Rule rule = rule_life();
    rule.totalistic = false;
    for (unsigned cells = 0; cells < NEIGHBORHOOD_COUNT; cells++)
        rule.next[cells] = cells >> bit & 1;
    return rule;
}

TEST(other_rules_have_objects_but_not_the_names_of_life) {
    const Periodic cases[] = {
        {"B36/S23", GLIDER_PICTURE, OBJECT_SPACESHIP, 4, 1, 1, 5, 5, "xq4_153", "c/4 diagonal",
         NULL},
        {"B2/S", ".oo/o..o", OBJECT_SPACESHIP, 1, 0, -1, 4, 4, "xq1_69", "c orthogonal", NULL},
        {"/2/3", "oo/22", OBJECT_SPACESHIP, 1, 0, -1, 4, 4, NULL, "c orthogonal", NULL},
        // Three cells in a row, along each of a hexagon's axes.
        {"B/S12H", "ooo", OBJECT_STILL_LIFE, 1, 0, 0, 3, 3, "xs3_7", NULL, NULL},
        {"B/S12H", "o/.o/..o", OBJECT_STILL_LIFE, 1, 0, 0, 3, 3, "xs3_7", NULL, NULL},
        {"B/S12", "o/.o/..o", OBJECT_STILL_LIFE, 1, 0, 0, 3, 3, "xs3_124", NULL, NULL},
        // Life with live and dead swapped.
        {"B0123478/S01234678", GLIDER_PICTURE, OBJECT_SPACESHIP, 4, 1, 1, 5, 5, "xq4_153",
         "c/4 diagonal", NULL},
    };
    check_each(cases, ARRAY_LENGTH(cases));
}

TEST(a_code_is_turned_only_as_the_rule_allows) {
    Pattern pattern = subject_of(LIFE, "ooo");
    pattern.rule = copying_rule(3);
    check_periodic(
        pattern, &(Periodic){0, 0, OBJECT_SPACESHIP, 1, 1, 0, 3, 3, "xq1_111", "c orthogonal", 0});
    pattern = subject_of(LIFE, "ooo");
    pattern.rule = copying_rule(0);
    check_periodic(pattern,
                   &(Periodic){0, 0, OBJECT_SPACESHIP, 1, 1, 1, 3, 3, "xq1_7", "c diagonal", 0});
}

TEST(the_parity_is_part_of_the_state_where_the_background_alternates) {
    // Every cell flips in each generation, so what differs from the background never changes.
    for (int generation = 0; generation < 2; generation++) {
        Pattern pattern = subject_of("B012345678/S", "oo");
        pattern.generation = generation;
        check_periodic(pattern, &(Periodic){0, 0, OBJECT_OSCILLATOR, 2, 0, 0, 2, 2, "xp2_3", 0, 0});
    }
}

TEST(a_glider_is_a_glider_on_any_grid_even_across_a_seam) {
    const char *const rules[] = {LIFE ":T20,20",    LIFE ":T20+3,20", LIFE ":K20*,20",
                                 LIFE ":K20,20*+1", LIFE ":C20,20",   LIFE ":S20",
                                 LIFE ":T0,20"};
    for (size_t i = 0; i < ARRAY_LENGTH(rules); i++) {
        for (int age = 0; age < 44; age++) {
            Pattern pattern = subject_of(rules[i], "");
            subject_draw(&pattern, (Point){-6, 2}, GLIDER_PICTURE);
            Identity identity = subject_identify(subject_advance(pattern, age));
            assert_string_equal(or_empty(identity.species.name), "glider");
            identity_free(&identity);
        }
    }
    check_periodic(subject_of(LIFE ":P20,20", GLIDER_PICTURE), &GLIDER);
}

TEST(what_needs_the_edges_has_no_code) {
    Pattern stripe = subject_of(LIFE ":T6,4", "");
    subject_draw(&stripe, (Point){-3, -2}, "oooooo//oooooo");
    check_periodic(stripe, &(Periodic){0, 0, OBJECT_STILL_LIFE, 1, 0, 0, 12, 12, 0, 0, 0});
}

TEST(long_gaps_are_spelt_and_oversized_objects_are_said_to_be) {
    Pattern pattern = subject_of(LIFE, BLINKER_PICTURE);
    subject_draw(&pattern, (Point){46, 0}, BLINKER_PICTURE);
    check_periodic(pattern,
                   &(Periodic){0, 0, OBJECT_OSCILLATOR, 2, 0, 0, 6, 6, "xp2_7yzy27", 0, 0});
    pattern = subject_of(LIFE, BLOCK_PICTURE);
    subject_draw(&pattern, (Point){INT64_C(1) << 60, -(INT64_C(1) << 60)}, BLOCK_PICTURE);
    check_periodic(pattern, &(Periodic){0, 0, OBJECT_STILL_LIFE, 1, 0, 0, 8, 8, "ov_s8", 0, 0});
}

TEST(oscillators_side_by_side_recur_together) {
    Pattern pattern = subject_of(LIFE, PENTADECATHLON_PICTURE);
    subject_draw(&pattern, (Point){40, 0}, BLINKER_PICTURE);
    Identity identity = subject_identify(pattern);
    assert_int_equal(identity.species.period, 30);
    assert_string_equal(identity.summary, "An oscillator of period 30.");
    identity_free(&identity);
}

static void check_settles(Pattern pattern, int64_t at, int64_t population, const char *rows_then) {
    Identity identity = subject_identify(pattern);
    assert_int_equal(identity.species.kind, OBJECT_OTHER);
    assert_int_equal(identity.fate, FATE_SETTLES);
    assert_int_equal(identity.at, at);
    assert_int_equal(identity.objects.population, population);
    assert_rows(&identity.objects, rows_then);
    identity_free(&identity);
}

TEST(methuselahs_settle_as_published) {
    check_settles(subject_of(LIFE, R_PENTOMINO_PICTURE), 1103, 116,
                  "8 block, 6 glider, 4 blinker, 4 beehive, 1 boat, 1 ship, 1 loaf");
    check_settles(subject_of(LIFE, ACORN_PICTURE), 5206, 633,
                  "41 blinker, 34 block, 30 beehive, 13 glider, 8 boat, 5 loaf, 3 ship, 2 barge, "
                  "2 pond, 1 mango");
    check_settles(subject_of(LIFE, "ooo/o.o/o.o"), 173, 55, "6 block, 5 blinker, 2 pond");
    check_settles(subject_of(LIFE, "o.oo/ooo/.o"), 148, 28, "3 block, 2 glider, 1 ship");
}

TEST(generations_are_counted_from_the_pattern_as_given) {
    check_settles(subject_advance(subject_of(LIFE, "ooo/o.o/o.o"), 101), 72, 55,
                  "6 block, 5 blinker, 2 pond");
}

TEST(nothing_has_settled_while_a_collision_is_ahead) {
    Pattern pattern = subject_of(LIFE, GLIDER_PICTURE);
    subject_draw(&pattern, (Point){3000, 2980}, BLOCK_PICTURE);
    check_settles(pattern, 0, 9, "1 block, 1 glider");

    pattern = subject_of(LIFE, GLIDER_PICTURE);
    subject_draw(&pattern, (Point){3000, 3000}, "oo/o.o/..o/..oo");
    Identity identity = subject_identify(pattern);
    assert_int_equal(identity.fate, FATE_SETTLES);
    assert_in_range(identity.at, 11980, 12010);
    assert_rows(&identity.objects, "1 eater 1");
    identity_free(&identity);

    pattern = subject_of(LIFE, GLIDER_PICTURE);
    subject_draw(&pattern, (Point){INT64_C(1) << 60, INT64_C(1) << 60}, BLOCK_PICTURE);
    AnalysisBudget budget = ANALYSIS_DEFAULT_BUDGET;
    budget.max_generations = 1000;
    assert_true(identify_pattern(&pattern, &budget, &identity, &(Error){0}));
    assert_string_equal(identity.summary, "Its fate is unknown after 1,000 generations.");
    identity_free(&identity);
    pattern_free(&pattern);
}

TEST(diehard_dies_at_130_and_nothing_at_0) {
    Identity identity = subject_identify(subject_of(LIFE, "......o/oo/.o...ooo"));
    assert_int_equal(identity.fate, FATE_DIES);
    assert_int_equal(identity.at, 130);
    assert_string_equal(identity.summary, "It dies out after 130 generations.");
    identity_free(&identity);

    identity = subject_identify(subject_of(LIFE, ""));
    assert_int_equal(identity.fate, FATE_DIES);
    assert_int_equal(identity.at, 0);
    identity_free(&identity);
}

TEST(the_gosper_gun_emits_a_glider_every_30_generations) {
    const int64_t ages[] = {0, 7, 29, 1000};
    for (size_t i = 0; i < ARRAY_LENGTH(ages); i++) {
        Identity identity =
            subject_identify(subject_advance(subject_of(LIFE, GOSPER_GUN_PICTURE), ages[i]));
        assert_int_equal(identity.fate, FATE_GUN);
        assert_int_equal(identity.gun_period, 30);
        assert_rows(&identity.objects, "1 glider");
        assert_string_equal(identity.summary, "A gun that emits 1 glider every 30 generations.");
        identity_free(&identity);
    }
}

TEST(a_gun_is_a_gun_on_a_roomy_torus) {
    Identity identity = subject_identify(subject_of(LIFE ":T300,300", GOSPER_GUN_PICTURE));
    assert_string_equal(identity.summary, "A gun that emits 1 glider every 30 generations.");
    identity_free(&identity);
}

TEST(a_gun_is_seen_among_other_things) {
    Pattern pattern = subject_of(LIFE, GOSPER_GUN_PICTURE);
    subject_draw(&pattern, (Point){-20, -20}, LWSS_PICTURE);
    subject_draw(&pattern, (Point){60, -20}, "...oo/..o..o/o..o.o/....o/o.oo/.o"); // of period 4
    Identity identity = subject_identify(pattern);
    assert_string_equal(identity.summary, "A gun that emits 2 gliders every 60 generations.");
    identity_free(&identity);
}

TEST(a_gun_whose_stream_is_eaten_far_away_is_no_gun) {
    Pattern pattern = subject_of(LIFE, GOSPER_GUN_PICTURE);
    subject_draw(&pattern, (Point){314, 300}, "oo/o.o/..o/..oo");
    Identity identity = subject_identify(pattern);
    assert_int_equal(identity.fate, FATE_SETTLES);
    assert_true(identity.at > 1000);
    assert_int_equal(identity.final_period, 30);
    identity_free(&identity);
}

TEST(a_puffer_is_said_to_grow_and_no_more) {
    // Two lightweight spaceships escort a B-heptomino.
    Pattern pattern = subject_of(LIFE, "...o/....o/o...o/.oooo////o/.oo/..o/..o/.o///"
                                       "...o/....o/o...o/.oooo");
    AnalysisBudget budget = ANALYSIS_DEFAULT_BUDGET;
    budget.max_generations = 8192;
    Identity identity;
    assert_true(identify_pattern(&pattern, &budget, &identity, &(Error){0}));
    assert_int_equal(identity.fate, FATE_UNKNOWN);
    // Its period is 140, and each half of that mirrors the other.
    assert_true(identity.growth_period > 0 && identity.growth_period % 70 == 0);
    identity_free(&identity);
    pattern_free(&pattern);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(life_objects_have_their_published_facts),
        cmocka_unit_test(speeds_are_written_as_people_write_them),
        cmocka_unit_test(other_rules_have_objects_but_not_the_names_of_life),
        cmocka_unit_test(a_code_is_turned_only_as_the_rule_allows),
        cmocka_unit_test(the_parity_is_part_of_the_state_where_the_background_alternates),
        cmocka_unit_test(a_glider_is_a_glider_on_any_grid_even_across_a_seam),
        cmocka_unit_test(what_needs_the_edges_has_no_code),
        cmocka_unit_test(long_gaps_are_spelt_and_oversized_objects_are_said_to_be),
        cmocka_unit_test(oscillators_side_by_side_recur_together),
        cmocka_unit_test(methuselahs_settle_as_published),
        cmocka_unit_test(generations_are_counted_from_the_pattern_as_given),
        cmocka_unit_test(nothing_has_settled_while_a_collision_is_ahead),
        cmocka_unit_test(diehard_dies_at_130_and_nothing_at_0),
        cmocka_unit_test(the_gosper_gun_emits_a_glider_every_30_generations),
        cmocka_unit_test(a_gun_is_a_gun_on_a_roomy_torus),
        cmocka_unit_test(a_gun_is_seen_among_other_things),
        cmocka_unit_test(a_gun_whose_stream_is_eaten_far_away_is_no_gun),
        cmocka_unit_test(a_puffer_is_said_to_grow_and_no_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
