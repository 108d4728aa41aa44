// Text that holds more than is read: other patterns, and scripts.
#include "expect.h"

#include "base/memory.h"

#define HEADED_GLIDER "x = 3, y = 3\n" GLIDER "\n"
#define IN_LIFE "0,0 0 B3/S23 " GLIDER

static void expect_warning(const char *text, const char *warning) {
    Pattern pattern = read_bytes(text, strlen(text));
    assert_contains(pattern.warning, warning);
    pattern_free(&pattern);
}

TEST(any_pattern_after_any_other_is_warned_of_and_never_merged) {
    // Each has a population of its own.
    static const char *const files[] = {
        "#N one\nx = 1, y = 1, rule = B36/S23\no!\n",
        "!Name: two\nOO\n",
        "#Life 1.05\n#R 23/37\n#P 5 5\n***\n",
        "#Life 1.06\n0 9\n1 9\n2 9\n3 9\n",
        "[M2]\n#R B2/S\n*****$\n4 0 0 0 1\n",
        "! six\n2k2h@!\n6O\n",
        "xs7_2596\n",
    };
    for (size_t i = 0; i < ARRAY_LENGTH(files); i++) {
        for (size_t j = 0; j < ARRAY_LENGTH(files); j++) {
            bool is_title = *files[i] == 'x' && i != j;
            if (is_title)
                continue;
            Buffer text = {0};
            buffer_printf(&text, "%s\n%s", files[i], files[j]);
            Pattern both = read_bytes(text.data, text.length);
            size_t population = (size_t)shape_population(both.shape);
            if (!strstr(both.warning, "more than one pattern") ||
                (population != i + 1 && population != j + 1))
                fail_msg("%zu cells and \"%s\" from:\n%s", population, both.warning, text.data);
            Pattern alone = read_bytes(files[population - 1], strlen(files[population - 1]));
            assert_true(rule_equal(&both.rule, &alone.rule));
            pattern_free(&alone);
            pattern_free(&both);
            buffer_free(&text);
        }
    }
}

TEST(bare_cells_around_a_pattern_are_warned_of) {
    expect_warning(GLIDER "\n2o$2o!", "line 2: the text holds more than one pattern");
    expect_warning(GLIDER " 3o!", "line 1: the text holds more than one pattern");
    expect_warning(HEADED_GLIDER "\nOO\nOO\n", "line 4: the text holds more than one pattern");
    expect_warning(".O.\nO.O\n\n" HEADED_GLIDER, "line 1: the text holds more than one pattern");
    expect_warning("x = 1, y = 1 o! #N b x = 2, y = 2 2o$2o!", "more than one pattern");
}

TEST(plaintext_with_a_second_title_is_warned_of) {
    expect_reading("! a.cells\nOO\n! b.cells\nO\n", "0,0 0 B3/S23 2o$o! warning");
    expect_reading("! a.cells\nOO\n! the end\n", "0,0 0 B3/S23 2o!");
}

TEST(prose_around_a_pattern_is_not_another) {
    expect_reading(HEADED_GLIDER "Found in 1970!\n*****\n*****\nat x = 1, y = 2, for $5\n",
                   IN_LIFE);
    expect_reading(HEADED_GLIDER "#C made from 2o$2o!\nhttps://example.org/object/xq4_153",
                   IN_LIFE);
    expect_reading("xq4_153\n" HEADED_GLIDER, IN_LIFE);
}

TEST(golly_scripts_are_refused_by_name) {
    expect_unsupported("local g = golly()\nlocal a = g.parse([[\n" GLIDER "\n]])", "Golly Lua");
    expect_unsupported("local gp = require \"gplus\"\ngp.pattern([[\n.*\n**\n]])", "Golly Lua");
    expect_unsupported("--[[\n" HEADED_GLIDER "]]\ng = golly()\n", "Golly Lua");
    expect_unsupported("import os, golly as g\ns = '''\n" HEADED_GLIDER "'''", "Golly Python");
    expect_unsupported("from glife.base import *\nglider.display()", "Golly Python");
    expect_unsupported("\"\"\"\n" HEADED_GLIDER "\"\"\"\nimport golly\n", "Golly Python");
    expect_unsupported("a = g.parse(\"\"\"\n" GLIDER "\n\"\"\")", "Lua and Python");
}

TEST(prose_and_comments_may_mention_code) {
    expect_reading("#C import golly as g\n#C local g = golly()\n" HEADED_GLIDER, IN_LIFE);
    expect_reading("!from glife import *\n.O\n..O\nOOO", IN_LIFE);
    expect_reading("import golly and try it\nfrom Golly 4\ng.parse() reads this\n" HEADED_GLIDER,
                   IN_LIFE);
    expect_reading(HEADED_GLIDER "Made by:\nimport golly\n", IN_LIFE);
}

TEST(a_viewer_script_that_changes_cells_is_warned_of) {
    expect_warning(HEADED_GLIDER "#C [[ ZOOM 4\n#C PASTE 3o! 9 9 ]]",
                   "line 4: the LifeViewer script");
    expect_warning("#C [[ GRID ]] [[ RANDOMIZE ]]\n" HEADED_GLIDER, "RANDOMIZE");
    expect_warning("! [[ KILLGLIDERS ]]\nO", "KILLGLIDERS");
    expect_reading("#C [[ LABEL 0 0 4 \"do PASTE here\" ]] PASTE it\n" HEADED_GLIDER, IN_LIFE);
}

TEST(warnings_do_not_hide_one_another) {
    const char *text = "#C [[ PASTE o! ]]\nx = 2, y = 2, rule = History\nFA$FA!\n" HEADED_GLIDER;
    Pattern pattern = read_bytes(text, strlen(text));
    assert_contains(pattern.warning, "line 1: the LifeViewer script");
    assert_contains(pattern.warning, "line 4: the text holds more than one pattern");
    assert_contains(pattern.warning, "line 3: boundary cells");
    assert_null(strstr(strstr(pattern.warning, "boundary") + 1, "boundary"));
    pattern_free(&pattern);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_pattern_after_any_other_is_warned_of_and_never_merged),
        cmocka_unit_test(bare_cells_around_a_pattern_are_warned_of),
        cmocka_unit_test(plaintext_with_a_second_title_is_warned_of),
        cmocka_unit_test(prose_around_a_pattern_is_not_another),
        cmocka_unit_test(golly_scripts_are_refused_by_name),
        cmocka_unit_test(prose_and_comments_may_mention_code),
        cmocka_unit_test(a_viewer_script_that_changes_cells_is_warned_of),
        cmocka_unit_test(warnings_do_not_hide_one_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
