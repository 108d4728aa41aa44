// Rules: their spellings, their meaning, and those that are refused.
#include "support/test.h"

#include "base/memory.h"
#include "rule/rule.h"

#include <stdio.h>

static Rule parse(const char *text) {
    Rule rule;
    Error error;
    if (!rule_parse(text, &rule, &error))
        fail_msg("%s", error.message);
    return rule;
}

static void expect_spelling(const char *text, const char *canonical) {
    Rule rule = parse(text);
    char spelling[RULE_TEXT_SIZE];
    rule_format(&rule, spelling);
    assert_string_equal(spelling, canonical);
}

static void expect_refusal(const char *text, ErrorCode code, const char *message) {
    Error error;
    assert_false(rule_parse(text, &(Rule){0}, &error));
    assert_contains(error.message, message);
    assert_int_equal(error.code, code);
}

TEST(every_usual_spelling_of_life_is_life) {
    static const char *const spellings[] = {
        "B3/S23", "b3/s23",      "23/3",   "S23/B3",        "B3S23",         "s23b3",
        "B3/23",  " B 3 / S 32", "B3_S23", "23/3/2",        "B3/S23:T0,0",   "life",
        "23/B3",  "LifeHistory", "B3,S23", "Conway's Life", "B3/S23History", "B3aceijknqry/S23",
    };
    Rule life = rule_life();
    for (size_t i = 0; i < ARRAY_LENGTH(spellings); i++) {
        Rule rule = parse(spellings[i]);
        assert_true(rule_equal(&rule, &life));
        assert_true(rule.totalistic);
        assert_int_equal(rule.birth, 1 << 3);
        assert_int_equal(rule.survival, 1 << 2 | 1 << 3);
    }
}

TEST(a_half_may_be_empty_or_missing) {
    expect_spelling("B2/S", "B2/S");
    expect_spelling("/2", "B2/S");
    expect_spelling("B234", "B234/S");
    expect_spelling("S0", "B/S0");
}

TEST(common_names_are_known) {
    expect_spelling("HighLife", "B36/S23");
    expect_spelling("Seeds", "B2/S");
    expect_spelling("Day & Night", "B3678/S34678");
    expect_spelling("day-and-night:T8", "B3678/S34678:T8,8");
    expect_spelling("2x2", "B36/S125");
    expect_spelling("Maze", "B3/S12345");
}

TEST(hensel_notation_has_one_shortest_spelling) {
    expect_spelling("b2nkiec/s21", "B2-a/S12");
    expect_spelling("B2-ace3/S4-aceijk", "B2ikn3/S4nqrtwyz");
    expect_spelling("2-i34q/3", "B3/S2-i34q");
    assert_false(parse("B2-a/S12").totalistic);
}

TEST(a_letter_names_an_arrangement_in_all_its_orientations) {
    Rule rule = parse("B2i/S7e");
    for (int cells = 0; cells < NEIGHBORHOOD_COUNT; cells++) {
        bool opposite_edges = cells == 0202 || cells == 0050;
        int missing = 0777 ^ cells;
        bool lacks_an_edge =
            missing == 0002 || missing == 0010 || missing == 0040 || missing == 0200;
        assert_int_equal(rule.next[cells], opposite_edges || lacks_an_edge);
    }
}

TEST(grids_are_centred_and_a_side_of_zero_is_infinite) {
    assert_true(rect_equal(grid_bounds(parse("Life:P5,4").grid), (Rect){-2, -2, 5, 4}));
    Rect tube = grid_bounds(parse("Life:t0,7").grid);
    assert_true(rect_equal(tube, (Rect){RECT_EVERYWHERE.x, -3, RECT_EVERYWHERE.w, 7}));
    expect_spelling("23/3:p 10, 0", "B3/S23:P10,0");
}

TEST(grids_are_spelled_and_reduced_as_in_golly) {
    static const char *const grids[][2] = {
        {"t30+5,20", "T30+5,20"},   {"T30,20-22", "T30,20-2"}, {"T30+30,20+1", "T30,20+1"},
        {"T30+5", "T30+5,30"},      {"K30,20", "K30,20*"},     {"K30*", "K30*,30"},
        {"K30*-4,20", "K30*+1,20"}, {"K31*+1,20", "K31*,20"},  {"K30*+30,20", "K30*,20"},
        {"K3,4*+1", "K3,4*+1"},     {"c30", "C30,30"},         {"s30", "S30"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(grids); i++) {
        char text[RULE_TEXT_SIZE];
        char canonical[RULE_TEXT_SIZE];
        snprintf(text, sizeof text, "Life:%s", grids[i][0]);
        snprintf(canonical, sizeof canonical, "B3/S23:%s", grids[i][1]);
        expect_spelling(text, canonical);
    }
    Grid cross = parse("Life:C4,3").grid;
    assert_true(cross.horizontal.twisted && cross.vertical.twisted);
    assert_int_equal(parse("Life:T30-5,20").grid.horizontal.shift, -5);
}

TEST(generations_rules_have_many_spellings) {
    expect_refusal("B2/S345C4", ERROR_BAD_REQUEST, "needs a slash");
    expect_refusal("b2s23c25:T9", ERROR_BAD_REQUEST, "needs a slash");
    expect_spelling("B3/S2C3", "B3/S2c3");
    static const char *const spellings[] = {
        "345/2/4",  "B2/S345/C4", "B2/S345/G4", "b2/s345/4", "S345/B2/4",
        "g4b2s345", "G4/B2/S345", "b2s345g4",   "Star Wars",
    };
    for (size_t i = 0; i < ARRAY_LENGTH(spellings); i++)
        expect_spelling(spellings[i], "345/2/4");
    expect_spelling("Brian's Brain:T8", "/2/3:T8,8");
    expect_spelling("B2ka/S3-a/C256", "3-a/2ak/256");
    expect_spelling("g2b3s23", "B3/S23");
    assert_int_equal(parse("g3b2s").states, 3);
}

TEST(smaller_neighbourhoods_ignore_the_other_cells) {
    Rule hexagonal = parse("B1/S6H");
    Rule von_neumann = parse("B1/S4V");
    assert_true(hexagonal.totalistic && von_neumann.totalistic);
    for (int bit = 0; bit < 9; bit++) {
        assert_int_equal(hexagonal.next[1 << bit], bit != 2 && bit != 4 && bit != 6);
        assert_int_equal(von_neumann.next[1 << bit], bit % 2);
    }
    assert_true(hexagonal.next[0777] && von_neumann.next[0777]);
    expect_spelling("34/2h", "B2/S34H");
    expect_spelling("B2v", "B2/SV");
    expect_spelling("g3b2s34h", "34/2/3H");
    expect_spelling("B2/S34H/C3", "34/2/3H");
}

TEST(b0_rules_keep_the_table_as_it_is_written) {
    assert_true(parse("B013/S2").next[0]);
    expect_spelling("AntiLife", "B0123478/S01234678");
    expect_spelling("B02a/S8", "B02a/S8");
}

TEST(a_map_has_its_first_cell_as_the_top_bit) {
    // In each, the second half of the table is set: a cell lives if its first neighbour does.
    Rule north = parse("MAPAAD//w");
    Rule north_west = parse("MAPAAAAAAAAAAD//////////w==/5");
    assert_int_equal(north.neighborhood, NEIGHBORHOOD_VON_NEUMANN);
    assert_int_equal(north_west.neighborhood, NEIGHBORHOOD_HEXAGONAL);
    assert_int_equal(north_west.states, 5);
    for (int cells = 0; cells < NEIGHBORHOOD_COUNT; cells++) {
        assert_int_equal(north.next[cells], cells >> 1 & 1);
        assert_int_equal(north_west.next[cells], cells & 1);
    }
    expect_spelling("map AAD/ /x==/C3:t8", "MAPAAD//w/3:T8,8");
}

TEST(a_map_is_spelled_as_one_only_if_it_must_be) {
    expect_spelling(
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIA"
        "AAAAAAA",
        "B3/S23");
    expect_spelling("MAPgAAAAA", "B0/SV");
    const char *longest = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDog"
                          "IAAgACAAIAAAAAbAA/256:T2000000000-1999999999,2000000000";
    expect_spelling(longest, longest);
}

TEST(other_families_are_refused_by_name) {
    static const char *const refusals[][2] = {
        {"B02/S/C3", "Generations rules with birth on no neighbours"},
        {"MAPgRYXfg/3", "Generations rules with birth on no neighbours"},
        {"/2/3History", "History and Super forms"},
        {"B2o/S2m34H", "letters in hexagonal rules"},
        {"B2e/S3V", "letters in von Neumann rules"},
        {"B4/S345L", "triangular"},
        {"B45/S34LV", "triangular"},
        {"B2/S3HT", "tripod"},
        {"R5,C2,S33-57,B34-45", "Larger than Life"},
        {"W110", "Wolfram"},
        {"StateInvestigator", "Investigator"},
        {"WireWorld", "rule tables"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(refusals); i++)
        expect_refusal(refusals[i][0], ERROR_UNSUPPORTED, refusals[i][1]);
}

TEST(mistakes_are_named) {
    static const char *const mistakes[][2] = {
        {"", "one birth part"},
        {"23", "one birth part"},
        {"B3/B2", "one birth part"},
        {"B9/S23", "at most 8"},
        {"B1a/S", "1 neighbours is 'a'"},
        {"B3-/S23", "letters must follow"},
        {"B3/S23?", "\"?\" is out of place"},
        {"B2/S7H", "at most 6"},
        {"B5/SV", "at most 4"},
        {"B2/S3HV", "\"v\" is out of place"},
        {"/2/1", "from 2 to 256 states"},
        {"/2/257", "from 2 to 256 states"},
        {"g3b2s/4", "\"/4\" is out of place"},
        {"MAPARYXfhZofugWaH7o", "86 base64 digits"},
        {"MAPARYXfg=", "86 base64 digits"},
        {"Life:T30+5,20+1", "only one pair"},
        {"Life:T30+5,0", "infinite side cannot"},
        {"Life:T30*,20", "only a Klein bottle"},
        {"Life:K30*,20*", "one twist"},
        {"Life:K30*,20+1", "twisted side"},
        {"Life:K0*,20", "only a torus or a plane"},
        {"Life:C30+1,20", "can have a shift"},
        {"Life:S30,20", "one size"},
        {"B3/S23:T", "a grid looks like"},
        {"B3/S23:T-4,4", "a grid looks like"},
        {"B3/S23:P4,4,4", "a grid looks like"},
        {"B3/S23:P99999999999999999999", "a grid looks like"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(mistakes); i++)
        expect_refusal(mistakes[i][0], ERROR_BAD_REQUEST, mistakes[i][1]);

    char endless[400];
    snprintf(endless, sizeof endless, "B3/S%0300d:T8", 0);
    expect_refusal(endless, ERROR_BAD_REQUEST, "too long");
}

TEST(a_name_matches_whole_or_not_at_all) {
    static const char *const others[] = {
        "Conway++", "Conway--", "Life*",           "Life\u00E9", "High+Life",
        "Life2",    "Lif",      "Conway++History", "SuperLife",  "LifeHistory2",
    };
    for (size_t i = 0; i < ARRAY_LENGTH(others); i++)
        expect_refusal(others[i], ERROR_UNSUPPORTED, "no built-in rule has this name");
    expect_refusal("-Life", ERROR_BAD_REQUEST, "rules look like");
    expect_spelling("Conway\u2019s Game_of_Life", "B3/S23");
    expect_spelling("3-4 Life", "B34/S34");
}

TEST(history_and_super_rules_run_as_their_two_state_rule) {
    expect_spelling("History", "B3/S23");
    expect_spelling("Super:T8", "B3/S23:T8,8");
    expect_spelling("LifeSuper", "B3/S23");
    expect_spelling("B36/S23Super", "B36/S23");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_usual_spelling_of_life_is_life),
        cmocka_unit_test(a_half_may_be_empty_or_missing),
        cmocka_unit_test(common_names_are_known),
        cmocka_unit_test(hensel_notation_has_one_shortest_spelling),
        cmocka_unit_test(a_letter_names_an_arrangement_in_all_its_orientations),
        cmocka_unit_test(grids_are_centred_and_a_side_of_zero_is_infinite),
        cmocka_unit_test(grids_are_spelled_and_reduced_as_in_golly),
        cmocka_unit_test(generations_rules_have_many_spellings),
        cmocka_unit_test(smaller_neighbourhoods_ignore_the_other_cells),
        cmocka_unit_test(b0_rules_keep_the_table_as_it_is_written),
        cmocka_unit_test(a_map_has_its_first_cell_as_the_top_bit),
        cmocka_unit_test(a_map_is_spelled_as_one_only_if_it_must_be),
        cmocka_unit_test(other_families_are_refused_by_name),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(a_name_matches_whole_or_not_at_all),
        cmocka_unit_test(history_and_super_rules_run_as_their_two_state_rule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
