// Patterns with dying cells: RLE and macrocell with states, and MCell.
#include "expect.h"

#include "base/memory.h"
#include "base/random.h"

#define MCELL "#MCell 4.20\n"

static Rule parse_rule(const char *text) {
    Rule rule;
    assert_true(rule_parse(text, &rule, &(Error){0}));
    return rule;
}

static Pattern read_with(const char *text, PatternOptions options) {
    Pattern pattern;
    Error error;
    if (!pattern_read_with(text, strlen(text), ROOMY_LIMITS, options, &pattern, &error))
        fail_msg("refused (%s): %s", error.message, text);
    return pattern;
}

static Buffer write_text(const Pattern *pattern, PatternFormat format) {
    Buffer text = {0};
    assert_true(pattern_write(pattern, format, SIZE_MAX, &text, &(Error){0}));
    return text;
}

TEST(rle_letters_are_states) {
    expect_reading("x = 4, y = 2, rule = 345/2/4\nA.BC$2Cbo!", "0,0 0 345/2/4 A.BC$2C.A!");
    expect_reading("x = 1, y = 1, rule = /2/256\nFOXpA2pXqAyO!", "0,0 0 /2/256 FOXpA2pXqAyO!");
    expect_reading("x = 1, y = 1, rule = /2/3\n70A70B!", "0,0 0 /2/3 70A70B!");
    expect_reading("x = 1, y = 1, rule = /2/256\n2p\r\nAq\nB!", "0,0 0 /2/256 2pAqB!");
    Pattern last = read_with("x = 1, y = 1, rule = /2/256\nyO!", (PatternOptions){0});
    assert_int_equal(shape_highest_state(last.shape), 255);
    pattern_free(&last);
}

TEST(a_state_that_the_rule_lacks_is_an_error) {
    expect_broken("x = 3, y = 1, rule = /2/3\nABC!",
                  "line 2, column 3: this cell has state 3, but the rule has only 3 states");
    expect_broken("x = 1, y = 1, rule = /2/256\nyP!", "state 256");
    expect_broken("[M2]\n#R /2/3\n1 0 1 2 3", "state 3");
    expect_broken(MCELL "#GAME Generations\n#RULE /2/3\n#L ABC", "line 4, column 6");
}

TEST(a_change_of_case_never_turns_dying_cells_into_dead_ones) {
    expect_reading("X = 2, Y = 2, RULE = /2/3\n2B$B!", "0,0 0 /2/3 2B$B!");
    expect_reading("X = 3, Y = 3, RULE = /2/3\nBO$2BO$3O!", "0,0 0 /2/3 .A$2.A$3A!");
    expect_reading("x = 2, y = 1, rule = /2/16\nBO!", "0,0 0 /2/16 BO!");
    expect_broken("x = 2, y = 1, rule = /2/3\nab!", "a state in capitals");
}

TEST(text_that_names_no_rule_may_be_read_in_a_generations_rule) {
    Rule fireworks = parse_rule("2/13/21:T3,3");
    PatternOptions options = {.default_rule = &fireworks};
    Pattern bare = read_with("A.B$2A!", options);
    assert_false(bare.has_rule);
    expect_pattern(bare, "0,0 0 2/13/21 A.B$2A!");
    expect_pattern(read_with("3GH2.\nI$JK!", options), "0,0 0 2/13/21 3GH2.I$JK!");
    expect_pattern(read_with(".O\nO.", options), "0,0 0 2/13/21 .A$A!");
    expect_pattern(read_with("x = 3, y = 1, rule = LifeHistory\nABC!", options),
                   "0,0 0 B3/S23 obo!");

    Rule seeds = parse_rule("Seeds");
    expect_pattern(read_with(GLIDER, (PatternOptions){.default_rule = &seeds}),
                   "0,0 0 B3/S23 " GLIDER);
    expect_broken("A.B$2A!", "the rule has only 2 states");
}

TEST(a_forced_rule_decides_the_states_but_marking_stays_marking) {
    Rule star_wars = parse_rule("Star Wars");
    PatternOptions options = {.forced_rule = &star_wars};
    expect_pattern(read_with("x = 3, y = 1, rule = /2/3\nABC!", options), "0,0 0 345/2/4 ABC!");
    expect_pattern(read_with("x = 3, y = 1, rule = LifeHistory\nABC!", options),
                   "0,0 0 345/2/4 A.A!");
}

TEST(macrocell_has_states_at_level_one) {
    expect_reading("[M2]\n#R 345/2/4\n#G 7\n1 1 2 0 3\n2 1 0 0 1",
                   "-2,-1 7 345/2/4 AB$.C$2.AB$3.C!");
    expect_reading("[M2]\n#R /2/3\n.*$*$\n4 0 0 0 1", "0,1 0 /2/3 .A$A!");
}

TEST(states_survive_rle_and_macrocell_anywhere) {
    for (uint64_t seed = 1; seed <= 12; seed++) {
        Random random = {seed};
        Pattern pattern = {.shape = shape_create(), .rule = parse_rule("/2/3"), .generation = 5};
        pattern.rule.states = (int[]){3, 26, 256}[seed % 3];
        int64_t reach = seed % 2 ? 100 : COORDINATE_LIMIT - 100;
        for (uint64_t i = 1; i < seed * seed * 10; i++) {
            Point start = {random_between(&random, -reach, reach),
                           random_between(&random, -reach, reach)};
            shape_add_run(pattern.shape, start, random_between(&random, 1, i % 8 ? 2 : 90),
                          (int)random_between(&random, 1, pattern.rule.states - 1));
        }
        Buffer rle = write_text(&pattern, FORMAT_RLE);
        const PatternFormat formats[] = {FORMAT_RLE, FORMAT_MACROCELL};
        for (size_t i = 0; i < ARRAY_LENGTH(formats); i++) {
            Buffer text = write_text(&pattern, formats[i]);
            Pattern again = read_with(text.data, (PatternOptions){.may_give_tree = true});
            Buffer found = write_text(&again, FORMAT_RLE);
            assert_string_equal(found.data, rle.data);
            buffer_free(&found);
            pattern_free(&again);
            buffer_free(&text);
        }
        buffer_free(&rle);
        pattern_free(&pattern);
    }
}

TEST(two_state_formats_refuse_dying_cells) {
    Pattern dying = read_with("x = 2, y = 1, rule = /2/3\nAB!", (PatternOptions){0});
    Pattern alive = read_with("x = 2, y = 1, rule = /2/3\nAA!", (PatternOptions){0});
    for (PatternFormat format = FORMAT_PLAINTEXT; format <= FORMAT_LIFE106; format++) {
        Buffer text = {0};
        Error error;
        assert_false(pattern_write(&dying, format, SIZE_MAX, &text, &error));
        assert_int_equal(error.code, ERROR_UNSUPPORTED);
        assert_contains(error.message, "cannot hold dying cells");
        assert_int_equal(text.length, 0);
        assert_true(pattern_write(&alive, format, SIZE_MAX, &text, &error));
        buffer_free(&text);
    }
    pattern_free(&dying);
    pattern_free(&alive);
}

TEST(losing_the_odd_generation_of_an_alternating_rule_has_a_caveat) {
    Pattern pattern =
        read_with("#CXRLE Gen=3\nx = 1, y = 1, rule = B03/S23\no!", (PatternOptions){0});
    assert_contains(pattern_write_caveat(&pattern, FORMAT_LIFE105), "odd generation");
    assert_null(pattern_write_caveat(&pattern, FORMAT_RLE));
    pattern.generation = 4;
    assert_null(pattern_write_caveat(&pattern, FORMAT_LIFE105));
    pattern_free(&pattern);
}

TEST(the_memory_limit_counts_age_planes) {
    PatternLimits limits = {PATTERN_MAX_TEXT_BYTES, 10 * shape_chunk_bytes(256)};
    const char *fits = "x = 1, y = 1, rule = /2/256\n640yO!";
    const char *passes = "x = 1, y = 1, rule = /2/256\n641yO!";
    Pattern pattern;
    Error error;
    assert_true(pattern_read(fits, strlen(fits), &limits, &pattern, &error));
    assert_int_equal(shape_memory_bytes(pattern.shape), limits.max_memory_bytes);
    pattern_free(&pattern);
    assert_false(pattern_read(passes, strlen(passes), &limits, &pattern, &error));
    assert_int_equal(error.code, ERROR_TOO_LARGE);
}

TEST(a_huge_macrocell_with_states_is_refused_and_never_a_tree) {
    Buffer text = {0};
    buffer_append_text(&text, "[M2]\n#R /2/3\n1 1 2 2 1\n");
    for (int level = 2; level <= 40; level++)
        buffer_printf(&text, "%d %d %d %d %d\n", level, level - 1, level - 1, level - 1, level - 1);
    Error error;
    assert_false(pattern_read_with(text.data, text.length, ROOMY_LIMITS,
                                   (PatternOptions){.may_give_tree = true}, &(Pattern){0}, &error));
    assert_contains(error.message, "memory limit");
    buffer_free(&text);
}

TEST(mcell_games_are_read) {
    expect_reading(MCELL "#GAME Generations\n#RULE 2/2/50\n#D 3A\n#L 2A.B\n#L $$aAbA",
                   "0,0 0 2/2/50 2A.B2$pAqA!");
    expect_reading(MCELL "#GAME Life\n#RULE 23/36\n#L .A$..B$ACA", "0,0 0 B36/S23 " GLIDER);
    expect_reading(MCELL "#GAME Vote for Life\n#RULE 46789\n#L 3A", "0,0 0 B4678/S35678 3o!");
    expect_reading(MCELL "#GAME Rules table\n#GOLLY LifeHistory\n#RULE 1,0\n#L ABC",
                   "0,0 0 B3/S23 obo!");
    expect_unsupported(MCELL "#GAME Larger than Life\n#L 3A", "\"Larger than Life\"");
    expect_unsupported(MCELL "#GAME Rules table\n#GOLLY WireWorld\n#L 3A", "WireWorld");
}

TEST(an_mcell_board_is_a_grid_with_the_cells_in_its_middle) {
    expect_reading(MCELL "#RULE 23/3\n#BOARD 10x7\n#WRAP 1\n#L 3A", "-1,0 0 B3/S23:T10,7 3o!");
    expect_reading(MCELL "#RULE 23/3\n#BOARD 9x8\n#WRAP 0\n#L 4A", "-1,0 0 B3/S23:P9,8 4o!");
    expect_broken(MCELL "#BOARD 2x2\n#L 3A", "outside the rule's grid");
    expect_broken(MCELL "#BOARD 2\n#L 3A", "a size such as");
}

TEST(mcell_text_loses_no_cells_unnoticed) {
    expect_reading(MCELL "#L .A$..\nA$3A\n\nA fine glider", "0,0 0 B3/S23 " GLIDER);
    expect_reading(MCELL "#L .A$..\nA$3A\n\nABC", "0,0 0 B3/S23 " GLIDER);
    expect_reading(MCELL "\n#L .A$..\n\nA$3A\n\n\n\nABC", "0,0 0 B3/S23 " GLIDER);
    expect_reading(MCELL "#L 3A\n" MCELL "#RULE /2\n#L 2A", "0,0 0 B3/S23 3o! warning");
    expect_broken(MCELL "#L 3o", "line 2, column 5: expected a count");
    expect_broken(MCELL "#L A3", "the end of the");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rle_letters_are_states),
        cmocka_unit_test(a_state_that_the_rule_lacks_is_an_error),
        cmocka_unit_test(a_change_of_case_never_turns_dying_cells_into_dead_ones),
        cmocka_unit_test(text_that_names_no_rule_may_be_read_in_a_generations_rule),
        cmocka_unit_test(a_forced_rule_decides_the_states_but_marking_stays_marking),
        cmocka_unit_test(macrocell_has_states_at_level_one),
        cmocka_unit_test(states_survive_rle_and_macrocell_anywhere),
        cmocka_unit_test(two_state_formats_refuse_dying_cells),
        cmocka_unit_test(losing_the_odd_generation_of_an_alternating_rule_has_a_caveat),
        cmocka_unit_test(the_memory_limit_counts_age_planes),
        cmocka_unit_test(a_huge_macrocell_with_states_is_refused_and_never_a_tree),
        cmocka_unit_test(mcell_games_are_read),
        cmocka_unit_test(an_mcell_board_is_a_grid_with_the_cells_in_its_middle),
        cmocka_unit_test(mcell_text_loses_no_cells_unnoticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
