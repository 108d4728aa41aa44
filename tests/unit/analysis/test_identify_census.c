// How cells are parted into objects, for a census and for a press on one.
#include "subject.h"
#include "support/test.h"

#include "base/memory.h"

static void check_rows(Pattern pattern, const char *expected) {
    ObjectCensus census = subject_census(pattern, false);
    assert_rows(&census, expected);
    object_census_free(&census);
}

static void check_every_phase(const char *picture, int period, const char *expected) {
    for (int phase = 0; phase < period; phase++)
        check_rows(subject_advance(subject_of(LIFE, picture), phase), expected);
}

TEST(objects_that_do_not_need_each_other_are_counted_apart) {
    check_every_phase("oo.oo/oo.oo", 1, "2 block");
    check_every_phase("..ooo//o.....o/o.....o/o.....o//..ooo", 2, "4 blinker");
    check_every_phase("oo.oo/oo.oo//oo.oo/oo.oo", 1, "4 block");
    check_every_phase(".oo...oo/o..o.o..o/o..o.o..o/.oo...oo", 1, "2 pond");
    check_every_phase(".o....o/..o....o/ooo..ooo", 4, "2 glider");
}

TEST(an_object_is_one_however_its_phases_fall_apart) {
    check_every_phase(PULSAR_PICTURE, 3, "1 pulsar");
    check_every_phase("oo/o/...o/..oo", 2, "1 beacon");
    check_every_phase("oo/o..o/..oo", 1, "1 aircraft carrier");
    check_every_phase("o..o/oooo//oo/oo", 1, "1 block on table");
    check_every_phase(PENTADECATHLON_PICTURE, 15, "1 pentadecathlon");
    check_every_phase(LWSS_PICTURE, 4, "1 lightweight spaceship");
    check_every_phase("...oo/.o....o/o/o.....o/oooooo", 4, "1 heavyweight spaceship");
    check_every_phase(QUEEN_BEE_SHUTTLE_PICTURE, 30, "1 cis-queen bee shuttle");
}

TEST(objects_are_counted_as_they_are_now_whatever_is_coming) {
    Pattern pattern = subject_of(LIFE, GLIDER_PICTURE);
    subject_draw(&pattern, (Point){8, 8}, BLOCK_PICTURE);
    subject_draw(&pattern, (Point){30, 0}, R_PENTOMINO_PICTURE);
    ObjectCensus census = subject_census(pattern, false);
    assert_int_equal(census.generations, 0);
    assert_int_equal(census.population, 14);
    assert_false(census.is_settled);
    assert_rows(&census, "1 block, 1 glider, 1 ?");
    assert_true(rect_equal(census.rows[0].places.bounds[0], (Rect){8, 8, 2, 2}));
    assert_true(rect_equal(census.rows[1].places.bounds[0], (Rect){0, 0, 3, 3}));
    assert_true(rect_equal(census.unidentified.bounds[0], (Rect){30, 0, 3, 3}));
    object_census_free(&census);
}

TEST(a_settled_census_is_that_of_the_generation_that_it_names) {
    ObjectCensus settled = subject_census(subject_of(LIFE, R_PENTOMINO_PICTURE), true);
    assert_int_equal(settled.generations, 1103);
    assert_true(settled.is_settled);
    ObjectCensus then =
        subject_census(subject_advance(subject_of(LIFE, R_PENTOMINO_PICTURE), 1103), false);
    assert_int_equal(settled.row_count, then.row_count);
    for (size_t i = 0; i < then.row_count; i++) {
        Places places = then.rows[i].places;
        assert_int_equal(settled.rows[i].places.listed, places.count);
        assert_memory_equal(settled.rows[i].places.bounds, places.bounds,
                            places.listed * sizeof(Rect));
    }
    object_census_free(&settled);
    object_census_free(&then);
}

TEST(what_never_settles_is_counted_all_the_same) {
    ObjectCensus census = subject_census(subject_of(LIFE, GOSPER_GUN_PICTURE), true);
    assert_false(census.is_settled);
    assert_true(census.generations > 0);
    assert_string_equal(census.rows[0].species.name, "glider");
    object_census_free(&census);

    census = subject_census(subject_of(LIFE, "oo"), true);
    assert_true(census.is_settled);
    assert_int_equal(census.generations, 1);
    assert_rows(&census, "");
    object_census_free(&census);
}

TEST(a_rows_pattern_is_the_object) {
    Pattern pattern = subject_of("/2/3", "oo/22");
    subject_draw(&pattern, (Point){-20, 20}, "o2/o2");
    ObjectCensus census = subject_census(pattern, false);
    assert_rows(&census, "2 spaceship");
    const char *text = census.rows[0].pattern;
    assert_true(pattern_read(text, strlen(text), &(PatternLimits){1 << 20, 1 << 20}, &pattern,
                             &(Error){0}));
    Identity identity = subject_identify(pattern);
    assert_string_equal(identity.species.speed, "c orthogonal");
    assert_int_equal(identity.population, 4);
    identity_free(&identity);
    object_census_free(&census);
}

TEST(a_seam_does_not_cut_an_object_in_two) {
    Pattern pattern = subject_of(LIFE ":T20,20", "");
    subject_draw(&pattern, (Point){-10, -10}, "o..................o");
    subject_draw(&pattern, (Point){-10, 9}, "o..................o");
    subject_draw(&pattern, (Point){-10, 0}, "oo.................o");
    ObjectCensus census = subject_census(pattern, false);
    assert_rows(&census, "1 blinker, 1 block");
    assert_true(rect_equal(census.rows[0].places.bounds[0], (Rect){-11, 0, 3, 1}));
    assert_true(rect_equal(census.rows[1].places.bounds[0], (Rect){-11, -11, 2, 2}));
    object_census_free(&census);
}

TEST(the_same_cells_are_another_object_where_an_edge_changes_them) {
    // One pair is a still life. The other meets its own mirror image.
    Pattern pattern = subject_of("B3578/S1568:K40*,2", "");
    subject_draw(&pattern, (Point){-20, -1}, ".o.o.oo/o.....ooo");
    ObjectCensus census = subject_census(pattern, true);
    assert_int_equal(census.row_count, 2);
    assert_int_equal(census.rows[0].species.period * census.rows[1].species.period, 8);
    object_census_free(&census);
}

TEST(crowds_in_a_line_are_not_compared_pair_by_pair) {
    Pattern pattern = subject_of(LIFE, "");
    for (int i = 0; i < 10000; i++) {
        subject_draw(&pattern, (Point){0, -5 * i}, BLOCK_PICTURE);
        subject_draw(&pattern, (Point){10 + 10 * i, 0}, GLIDER_PICTURE);
    }
    AnalysisBudget budget = ANALYSIS_DEFAULT_BUDGET;
    budget.max_effort /= 10;
    ObjectCensus census;
    assert_true(identify_census(&pattern, false, &budget, &census, &(Error){0}));
    assert_true(census.is_settled);
    assert_rows(&census, "10000 block, 10000 glider");
    object_census_free(&census);
    pattern_free(&pattern);
}

TEST(rows_and_places_are_capped_but_all_is_counted) {
    // In this rule nothing ever changes, so each line is a still life.
    Pattern pattern = subject_of("B/S012345678", "");
    for (int i = 0; i < 2 * CENSUS_MAX_PLACES; i++)
        shape_add_run(pattern.shape, (Point){4 * (i % 100), 4 * (i / 100)}, 1, 1);
    for (int length = 2; length <= CENSUS_MAX_ROWS + 7; length++)
        shape_add_run(pattern.shape, (Point){0, -4 * length}, length, 1);
    ObjectCensus census = subject_census(pattern, false);
    assert_int_equal(census.row_count, CENSUS_MAX_ROWS);
    assert_int_equal(census.unlisted, 7);
    assert_int_equal(census.rows[0].places.count, 2 * CENSUS_MAX_PLACES);
    assert_int_equal(census.rows[0].places.listed, CENSUS_MAX_PLACES - (CENSUS_MAX_ROWS - 1));
    assert_int_equal(census.rows[CENSUS_MAX_ROWS - 1].places.listed, 1);
    object_census_free(&census);
}

static void check_press(const Pattern *pattern, Point cell, const char *summary, Rect bounds) {
    Identity identity;
    assert_true(
        identify_object_at(pattern, cell, &ANALYSIS_DEFAULT_BUDGET, &identity, &(Error){0}));
    assert_string_equal(identity.summary, summary);
    assert_true(rect_equal(identity.bounds, bounds));
    identity_free(&identity);
}

TEST(a_press_names_the_object_at_a_cell) {
    Pattern pattern = subject_of(LIFE, "oo.oo/oo.oo");
    subject_draw(&pattern, (Point){20, 0}, PULSAR_PICTURE);
    subject_draw(&pattern, (Point){-60, 0}, "......o/oo/.o...ooo");
    check_press(&pattern, (Point){3, 1}, "Block: a still life of 4 cells.", (Rect){3, 0, 2, 2});
    check_press(&pattern, (Point){26, 6}, "Pulsar: an oscillator of period 3.",
                (Rect){20, 0, 13, 13});
    check_press(&pattern, (Point){-60, 1}, "It dies out after 130 generations.",
                (Rect){-60, 0, 8, 3});

    Identity identity;
    Error error;
    assert_false(
        identify_object_at(&pattern, (Point){-20, 0}, &ANALYSIS_DEFAULT_BUDGET, &identity, &error));
    assert_int_equal(error.code, ERROR_NOT_FOUND);
    pattern_free(&pattern);
}

TEST(a_press_tells_a_gun_from_its_gliders) {
    const char *gun = "A gun that emits 1 glider every 30 generations.";
    Pattern pattern = subject_advance(subject_of(LIFE, GOSPER_GUN_PICTURE), 90);
    check_press(&pattern, (Point){0, 4}, gun, (Rect){0, 0, 36, 9});
    check_press(&pattern, (Point){21, 3}, gun, (Rect){0, 0, 36, 9});
    check_press(&pattern, (Point){39, 25},
                "Glider: a spaceship of period 4 that moves at c/4 diagonal.",
                (Rect){38, 24, 3, 3});
    pattern_free(&pattern);
}

TEST(a_press_names_a_glider_on_its_way_to_an_eater) {
    Pattern pattern = subject_of(LIFE, GOSPER_GUN_PICTURE);
    subject_draw(&pattern, (Point){50, 36}, "oo/o.o/..o/..oo");
    pattern = subject_advance(pattern, 300);
    Identity whole;
    assert_true(identify_pattern(&pattern, &ANALYSIS_DEFAULT_BUDGET, &whole, &(Error){0}));
    assert_int_equal(whole.species.kind, OBJECT_OSCILLATOR);
    identity_free(&whole);
    check_press(&pattern, (Point){39, 25},
                "Glider: a spaceship of period 4 that moves at c/4 diagonal.",
                (Rect){38, 24, 3, 3});
    pattern_free(&pattern);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(objects_that_do_not_need_each_other_are_counted_apart),
        cmocka_unit_test(an_object_is_one_however_its_phases_fall_apart),
        cmocka_unit_test(objects_are_counted_as_they_are_now_whatever_is_coming),
        cmocka_unit_test(a_settled_census_is_that_of_the_generation_that_it_names),
        cmocka_unit_test(what_never_settles_is_counted_all_the_same),
        cmocka_unit_test(a_rows_pattern_is_the_object),
        cmocka_unit_test(a_seam_does_not_cut_an_object_in_two),
        cmocka_unit_test(the_same_cells_are_another_object_where_an_edge_changes_them),
        cmocka_unit_test(crowds_in_a_line_are_not_compared_pair_by_pair),
        cmocka_unit_test(rows_and_places_are_capped_but_all_is_counted),
        cmocka_unit_test(a_press_names_the_object_at_a_cell),
        cmocka_unit_test(a_press_tells_a_gun_from_its_gliders),
        cmocka_unit_test(a_press_names_a_glider_on_its_way_to_an_eater),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
