// RLE, quirk by quirk.
#include "expect.h"

#define IN_LIFE "0,0 0 B3/S23 " GLIDER
#define IN_HIGHLIFE "0,0 0 B36/S23 " GLIDER

TEST(the_header_the_rule_and_the_bang_are_optional) {
    expect_reading("x = 3, y = 3\n" GLIDER, IN_LIFE);
    expect_reading("x = 3, y = 3, rule =\n" GLIDER, IN_LIFE);
    expect_reading(GLIDER, IN_LIFE);
    expect_reading("bo$2bo$3o", IN_LIFE);
    expect_reading("3o!", "0,0 0 B3/S23 3o!");
    expect_reading("3o", "0,0 0 B3/S23 3o!");
    expect_reading("x = 0, y = 0\n!", "0,0 0 B3/S23 !");
}

TEST(header_keys_come_in_any_case_order_and_layout) {
    expect_reading("X=3,Y=3,RULE=b36/s23\n" GLIDER, IN_HIGHLIFE);
    expect_reading("rule = B36/S23, y = 3, x = 3,\n" GLIDER, IN_HIGHLIFE);
    expect_reading("x = 3 y = 3 color = 1,2 rule = B36 / S23\n" GLIDER, IN_HIGHLIFE);
    expect_reading("x = 3, y = 3,\nrule = HighLife\n" GLIDER, IN_HIGHLIFE);
    expect_reading("x = 3, y = 3, rule =\nB36/S23\n" GLIDER, IN_HIGHLIFE);
    expect_reading("rule = B36/S23\nx = 3, y = 3\n" GLIDER, IN_HIGHLIFE);
    expect_reading("rule = B36/S23\nx = 3\ny = 3\n" GLIDER, IN_HIGHLIFE);
    expect_reading("rule = B36/S23\n" GLIDER, IN_HIGHLIFE);
    expect_reading("x = 1, y = 1, rule = Day & Night\no!", "0,0 0 B3678/S34678 o!");
}

TEST(cells_may_share_the_headers_line) {
    expect_reading("x = 3, y = 3, rule = B36/S23 " GLIDER, IN_HIGHLIFE);
    expect_reading("x = 3, y = 3 " GLIDER, IN_LIFE);
    expect_reading("x = 3, y = 3, rule = B36/S23 b o $ 2b o $ 3o !", IN_HIGHLIFE);
    expect_reading("x = 3, y = 1, rule = Life:T9, 9 2b o!", "1,0 0 B3/S23:T9,9 o!");
    expect_reading("#N Glider #C one line x = 3, y = 3, rule = B36/S23 " GLIDER, IN_HIGHLIFE);
    expect_broken("x = 3, y = 3, rule = B3/S232bo$o!", "line 1, column 22");
}

TEST(a_wrong_size_neither_clips_nor_allocates) {
    expect_reading("x = 1, y = 1\n" GLIDER, IN_LIFE);
    expect_reading("x = 99999999999999999999, y = -4\n" GLIDER, IN_LIFE);
}

TEST(whatever_follows_the_bang_is_ignored) {
    expect_reading("x = 3, y = 3\n" GLIDER " rule = B36/S23\n#CXRLE Pos=5,5\nboo!", IN_LIFE);
    expect_reading(GLIDER "\nx = 1, y = 1, rule = B36/S23\no!", IN_LIFE " warning");
}

TEST(comments_blank_lines_and_spaces_may_lie_among_the_cells) {
    expect_reading("x = 3, y = 3\n\nbo $\n  #C nearly there!\n2b o$\n\n3o!", IN_LIFE);
}

TEST(a_count_split_across_lines_is_joined) {
    expect_reading("x = 0, y = 0\n1\n2o1 \n  0\nbo!", "0,0 0 B3/S23 12o10bo!");
}

TEST(other_letters_of_two_state_files_are_cells) {
    expect_reading("x = 3, y = 3\n.A$2.x$yzo!", IN_LIFE);
    expect_reading("X = 3, Y = 3\nBO$2BO$3O!", IN_LIFE);
    expect_reading("BO$2BO$3O!", IN_LIFE);
    expect_reading("X = 1, Y = 1\nB!", "0,0 0 B3/S23 !");
}

TEST(history_states_are_alive_when_odd) {
    expect_reading("x = 3, y = 3, rule = LifeHistory\nBA$.DC$ACE!", IN_LIFE);
    expect_reading("x = 3, y = 3, rule = lifehistory\nba$.dc$ace!", IN_LIFE);
    expect_reading("x = 3, y = 3, rule = B36/S23History\nFA$2BC$3E!", IN_HIGHLIFE " warning");
    expect_broken("x = 1, y = 1, rule = LifeHistory\nAG!",
                  "line 2, column 2: this cell has state 7");
}

TEST(a_letter_that_has_been_a_cell_may_still_begin_a_state) {
    expect_broken("x = 9, y = 1\nxbxbxA!", "line 2, column 5: this cell has state 217");
}

TEST(more_states_than_the_rule_has_are_refused) {
    expect_broken("x = 2, y = 1\nAB!", "line 2, column 2: this cell has state 2");
    expect_broken("x = 2, y = 1\noxA!", "state 217");
    expect_broken(".2B$BAB!", "line 1, column 3");
}

TEST(comments_give_position_generation_and_rule) {
    expect_reading("#C a\n#CXRLE Pos=-7,9 Gen=5000000000\nx = 3, y = 3\n$2bo!",
                   "-5,10 5000000000 B3/S23 o!");
    expect_reading("x = 1, y = 1\n#cxrle gen=2 pos = 4, 5\no!", "4,5 2 B3/S23 o!");
    expect_reading("#P -2 3\n#r 23/36\nx = 1, y = 1\no!", "-2,3 0 B36/S23 o!");
    expect_reading("#R -2 3\n#r 23/36\nx = 1, y = 1, rule = /2\no!", "-2,3 0 B2/S o!");
    expect_reading("#CXRLE Pos=1,1\n#P 2 2\no!", "1,1 0 B3/S23 o!");
    expect_reading("#Period 4\n#rotated\n" GLIDER, IN_LIFE);
}

TEST(on_a_grid_the_pattern_is_centred_by_its_header) {
    expect_reading("x = 3, y = 5, rule = Life:T10,10\no!", "-1,-2 0 B3/S23:T10,10 o!");
    expect_reading("x = 30, y = 5, rule = Life:T0,10\no!", "-15,-2 0 B3/S23:T0,10 o!");
    expect_reading("x = 0, y = 0, rule = Life:P10,7\no!", "-5,-3 0 B3/S23:P10,7 o!");
    expect_reading("x = 11, y = 1, rule = Life:P10,7\no!", "-5,-3 0 B3/S23:P10,7 o!");
    expect_broken("x = 4, y = 1, rule = Life:P4,4\nb4o!",
                  "line 2, column 2: the cell at 2,0 lies outside");
}

TEST(a_forced_rule_stands_in_for_the_files_own) {
    static const char *const cases[][2] = {
        {"x = 3, y = 3, rule = B3/S23:K9,9*\n" GLIDER, "-1,-1 0 B2/S:T9,9 " GLIDER},
        {"x = 3, y = 1, rule = LifeHistory\nABC!", "-1,0 0 B2/S:T9,9 obo!"},
        {"#CXRLE Pos=2,2\no!", "2,2 0 B2/S:T9,9 o!"},
        {"OOOOOOOOO", "-4,0 0 B2/S:T9,9 9o!"},
    };
    Rule rule;
    Error error;
    assert_true(rule_parse("Seeds:T9", &rule, &error));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Pattern pattern;
        const char *text = cases[i][0];
        assert_true(pattern_read_with(text, strlen(text), ROOMY_LIMITS,
                                      (PatternOptions){.forced_rule = &rule, .may_give_tree = true},
                                      &pattern, &error));
        expect_pattern(pattern, cases[i][1]);
    }
}

TEST(damage_is_refused_with_line_and_column) {
    expect_broken("x = 3, y = 3\nbo$3 o!", "line 2, column 5");
    expect_broken("x = 3, y = 3\nbo$\n0b!", "line 3, column 1");
    expect_broken("x = 3, y = 3\nboq!", "line 2, column 3: expected a count, 'b', 'o', '$' or '!'");
    expect_broken("x = 3, y = 3\nbo$2", "line 2, column 5");
    expect_broken("x = 3, y = 3\nbo$2!", "line 2, column 5");
    expect_broken("x = 3, y = 3\nbo$-2o!", "line 2, column 4");
    expect_broken("x = three, y = 3\no!", "line 1, column 5");
    expect_broken("x = 3, y = 3, B36/S23\no!", "line 1, column 13");
    expect_broken("x = 3, y = 3, rule = B9/S\no!", "line 1, column 22");
    expect_broken("#CXRLE Pos=1.5,2\no!", "line 1, column 12");
    expect_broken("#CXRLE Gen=-1\no!", "line 1, column 12");
    expect_broken("x = 1, y = 1\no\nx = 1, y = 1\no!", "line 3, column 3");
}

TEST(a_damaged_first_line_is_not_mistaken_for_prose) {
    expect_broken("bo$2q$\n3o!", "line 1, column 5");
    expect_broken("12bo3b2o?4bo\n3o!", "line 1, column 9");
}

TEST(text_that_seems_cut_short_loads_with_a_warning) {
    expect_reading("x = 3, y = 3\nbo$2bo$", "1,0 0 B3/S23 o$bo! warning");
    expect_reading("x = 3, y = 3\nbo$2bo$3o\n", IN_LIFE);
}

TEST(a_header_with_no_rows_below_it_is_refused) {
    expect_broken("x = 3, y = 3, rule = B3/S2", "line 1, column 26: the header promises 3 rows");
    expect_broken("x = 3, y = 3\n.O.\n..O\nOOO", "no '$' or '!'");
}

TEST(a_rule_that_we_do_not_run_is_named_before_its_cells_are_read) {
    expect_unsupported("x = 3, y = 1, rule = R2,C2,S5-9,B7-8,NM:T20,20\n3o!", "Larger than Life");
    expect_unsupported("x = 1, y = 1, rule = WireWorld\nC!", "WireWorld");
}

TEST(super_states_are_alive_when_odd) {
    expect_reading("x = 3, y = 3, rule = LifeSuper\nXpA$NHQ$GOW!", IN_LIFE);
    expect_reading("x = 3, y = 3, rule = LifeSuper\nXO$2BO$3O!", IN_LIFE);
    expect_reading("x = 3, y = 3, rule = B36/S23Super\nFA$2BC$3E!", IN_HIGHLIFE " warning");
    expect_reading("x = 3, y = 3, rule = History\nBA$.DC$ACE!", IN_LIFE);
    expect_broken("x = 1, y = 1, rule = LifeSuper\npB!", "this cell has state 26");
    expect_broken("x = 1, y = 1, rule = LifeSuper\nx!", "line 2, column 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_header_the_rule_and_the_bang_are_optional),
        cmocka_unit_test(header_keys_come_in_any_case_order_and_layout),
        cmocka_unit_test(cells_may_share_the_headers_line),
        cmocka_unit_test(a_wrong_size_neither_clips_nor_allocates),
        cmocka_unit_test(whatever_follows_the_bang_is_ignored),
        cmocka_unit_test(comments_blank_lines_and_spaces_may_lie_among_the_cells),
        cmocka_unit_test(a_count_split_across_lines_is_joined),
        cmocka_unit_test(other_letters_of_two_state_files_are_cells),
        cmocka_unit_test(history_states_are_alive_when_odd),
        cmocka_unit_test(a_letter_that_has_been_a_cell_may_still_begin_a_state),
        cmocka_unit_test(more_states_than_the_rule_has_are_refused),
        cmocka_unit_test(comments_give_position_generation_and_rule),
        cmocka_unit_test(on_a_grid_the_pattern_is_centred_by_its_header),
        cmocka_unit_test(a_forced_rule_stands_in_for_the_files_own),
        cmocka_unit_test(damage_is_refused_with_line_and_column),
        cmocka_unit_test(a_damaged_first_line_is_not_mistaken_for_prose),
        cmocka_unit_test(text_that_seems_cut_short_loads_with_a_warning),
        cmocka_unit_test(a_header_with_no_rows_below_it_is_refused),
        cmocka_unit_test(a_rule_that_we_do_not_run_is_named_before_its_cells_are_read),
        cmocka_unit_test(super_states_are_alive_when_odd),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
