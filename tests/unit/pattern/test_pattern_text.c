// Text as people save and paste it gives the same cells as the clean file, in every format.
#include "expect.h"

#include "base/memory.h"
#include "pattern/gzip.h"

#include <ctype.h>

static const struct {
    const char *text;
    const char *reading;
} SAMPLES[] = {
    {"#C hi\n#CXRLE Pos=-1,2\nx = 3, y = 3, rule = B36/S23\nbo$2bo$\n3o!\n",
     "-1,2 0 B36/S23 " GLIDER},
    {"!hi\n.O\n\nOOO\n", "0,0 0 B3/S23 bo2$3o!"},
    {"#Life 1.05\n#R 23/36\n#P -1 2\n.*\n..*\n***\n", "-1,2 0 B36/S23 " GLIDER},
    {"#Life 1.06\n-1 2\n0 2\n", "-1,2 0 B3/S23 2o!"},
    {"! hi\n2jh@!\n.O\n\n3O\n", "-1,2 0 B3/S23 bo2$3o!"},
    {"[M2]\n#R B36/S23\n.*$..*$***$\n4 0 0 0 1\n", "0,1 0 B36/S23 " GLIDER},
    {"xs4_33\n", "0,0 0 B3/S23 2o$2o!"},
};

// Every sample, between `before` and `after`, with `replacement` for each `replaced`.
static void expect_same(const char *before, char replaced, const char *replacement,
                        const char *after) {
    for (size_t i = 0; i < ARRAY_LENGTH(SAMPLES); i++) {
        Buffer text = {0};
        buffer_append_text(&text, before);
        for (const char *at = SAMPLES[i].text; *at; at++)
            buffer_append(&text, *at == replaced ? replacement : at,
                          *at == replaced ? strlen(replacement) : 1);
        buffer_append_text(&text, after);
        expect_reading(text.data, SAMPLES[i].reading);
        buffer_free(&text);
    }
}

TEST(line_ends_are_of_any_kind) {
    expect_same("", '\n', "\r\n", "");
    expect_same("", '\n', "\r", "");
    expect_same("", '\n', "\r\r\n", "");
    expect_same("", '\n', "\u2028", "");
    expect_same("\n\n", '\n', " \t\n", "\n\n\x1a");
}

TEST(a_file_that_has_lost_its_line_ends_is_not_read_as_empty) {
    expect_broken("[M2] (golly 3.3) #R B3/S23 .*$..*$***$ 4 0 0 0 1\n", "line ends");
    expect_broken("Look:\n#MCell 4.20 #L 3A", "line 2, column 1: the whole pattern is on one line");
    expect_broken("#Life 1.05 #P 0 0 ***", "line ends");
    expect_broken("#Life 1.06 0 0", "line ends");
    expect_reading("[M2] (golly 3.3)\n", "0,0 0 B3/S23 !");
}

TEST(the_space_after_a_mark_may_be_missing) {
    expect_reading("[M2]\n#RB36/S23\n#G5\n#Rake\n#Gun\n*$\n4 0 0 0 1", "0,1 5 B36/S23 o!");
    expect_reading("#MCell 4.20\n#L.A$\n#Lovely\n#L2A", "0,0 0 B3/S23 bo$2o!");
}

TEST(spaces_are_of_any_kind) {
    expect_same("", ' ', "\t", "");
    expect_same("", ' ', "\u00A0", "");
    expect_same("", ' ', "\xA0", "");
    expect_same("", ' ', "&nbsp;", "");
    expect_same("\uFEFF", '\n', "\u200B\n", "");
}

TEST(indentation_quoting_and_code_marks_are_ignored) {
    expect_same("    ", '\n', "\n    ", "");
    expect_same("", '\n', "\n\t", "");
    expect_same("> ", '\n', "\n> ", "");
    expect_same("[CODE]", '\0', "", "[/code]\n");
    expect_same("```\n", '\0', "", "```\n");
}

TEST(a_word_processors_punctuation_is_undone) {
    expect_same("", '-', "\u2212", "");
    expect_reading("O\u2026O", "0,0 0 B3/S23 o3bo!");
}

TEST(letter_case_is_free) {
    for (size_t i = 0; i < 2 * ARRAY_LENGTH(SAMPLES); i++) {
        Buffer text = {0};
        for (const char *at = SAMPLES[i / 2].text; *at; at++)
            buffer_append_char(&text, (char)(i % 2 ? toupper(*at) : tolower(*at)));
        expect_reading(text.data, SAMPLES[i / 2].reading);
        buffer_free(&text);
    }
}

TEST(prose_above_a_pattern_is_skipped) {
    expect_same("Look, a new one (found 2020-01-05)!\nCode: Select all\n\n", '\0', "", "");
    expect_same("Look...\n=======\n\n", '\0', "", "");
    expect_reading("boo!\n*****\n1 2\nat x = 1, y = 2\nx = 1, y = 1\no!", "0,0 0 B3/S23 o!");
    expect_reading("Try x = 1, y = 1, rule = Seeds\no!", "0,0 0 B2/S o!");
    expect_reading("x = 5 is too wide\nx = 1, y = 1\no!", "0,0 0 B3/S23 o!");
    expect_reading("***** Dot *****\n#Life 1.06\n1 2", "1,2 0 B3/S23 o!");
    expect_reading("xs4_33\nO", "0,0 0 B3/S23 o!");
    expect_reading("#C caf\xE9 \xFF\nx = 1, y = 1\no!", "0,0 0 B3/S23 o!");
}

TEST(prose_that_touches_bare_cells_is_warned_of_since_it_may_be_a_row) {
    expect_reading("Glider\n.O\n..O\nOOO", "0,0 0 B3/S23 " GLIDER " warning");
    expect_reading("Glider\n" GLIDER, "0,0 0 B3/S23 " GLIDER " warning");
}

static Buffer widen(const char *text, size_t width, bool big_endian, bool marked) {
    Buffer wide = {0};
    for (int i = -marked; i < (int)strlen(text); i++) {
        unsigned code = i < 0 ? 0xFEFF : (unsigned)text[i];
        for (size_t byte = 0; byte < width; byte++)
            buffer_append_char(&wide, (char)(code >> 8 * (big_endian ? width - 1 - byte : byte)));
    }
    return wide;
}

TEST(utf16_and_utf32_are_read) {
    for (size_t i = 0; i < ARRAY_LENGTH(SAMPLES); i++) {
        for (int kind = 0; kind < 6; kind++) {
            Buffer wide = widen(SAMPLES[i].text, kind < 4 ? 2 : 4, kind % 2, kind >= 2);
            expect_pattern(read_bytes(wide.data, wide.length), SAMPLES[i].reading);
            expect_bytes_refused(wide.data, wide.length - 1, ERROR_BAD_PATTERN, "damaged at byte");
            buffer_free(&wide);
        }
    }
}

TEST(a_zero_byte_does_not_end_the_cells_early) {
    static const char text[] = "x = 3, y = 3\nbo$\0002bo$3o!";
    expect_bytes_refused(text, sizeof text - 1, ERROR_BAD_PATTERN, "line 2, column 4");
}

TEST(gzip_members_are_joined_and_a_damaged_file_is_refused) {
    for (size_t i = 0; i < ARRAY_LENGTH(SAMPLES); i++) {
        const char *text = SAMPLES[i].text;
        Buffer packed = {0};
        gzip_compress(text, 5, &packed);
        gzip_compress(text + 5, strlen(text) - 5, &packed);
        expect_pattern(read_bytes(packed.data, packed.length), SAMPLES[i].reading);

        Buffer twice = {0};
        gzip_compress(packed.data, packed.length, &twice);
        expect_pattern(read_bytes(twice.data, twice.length), SAMPLES[i].reading);
        buffer_free(&twice);

        expect_bytes_refused(packed.data, packed.length - 1, ERROR_BAD_PATTERN, "cut short");
        packed.data[packed.length - 6] ^= 1;
        expect_bytes_refused(packed.data, packed.length, ERROR_BAD_PATTERN, "damaged");
        buffer_free(&packed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_ends_are_of_any_kind),
        cmocka_unit_test(a_file_that_has_lost_its_line_ends_is_not_read_as_empty),
        cmocka_unit_test(the_space_after_a_mark_may_be_missing),
        cmocka_unit_test(spaces_are_of_any_kind),
        cmocka_unit_test(indentation_quoting_and_code_marks_are_ignored),
        cmocka_unit_test(a_word_processors_punctuation_is_undone),
        cmocka_unit_test(letter_case_is_free),
        cmocka_unit_test(prose_above_a_pattern_is_skipped),
        cmocka_unit_test(prose_that_touches_bare_cells_is_warned_of_since_it_may_be_a_row),
        cmocka_unit_test(utf16_and_utf32_are_read),
        cmocka_unit_test(a_zero_byte_does_not_end_the_cells_early),
        cmocka_unit_test(gzip_members_are_joined_and_a_damaged_file_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
