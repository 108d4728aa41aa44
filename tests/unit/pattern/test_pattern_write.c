// Writing patterns, and reading them back.
#include "expect.h"

#include "base/random.h"

static Buffer write_text(const Pattern *pattern, PatternFormat format) {
    Buffer text = {0};
    Error error;
    if (!pattern_write(pattern, format, SIZE_MAX, &text, &error))
        fail_msg("%s", error.message);
    return text;
}

static void expect_text(const char *source, PatternFormat format, const char *expected) {
    Pattern pattern = read_bytes(source, strlen(source));
    Buffer text = write_text(&pattern, format);
    assert_string_equal(text.data, expected);
    buffer_free(&text);
    pattern_free(&pattern);
}

TEST(each_format_looks_as_other_programs_expect) {
    const char *source = "#CXRLE Pos=-1,1 Gen=4\nx = 0, y = 0, rule = HighLife\nbo2$2o!";
    expect_text(source, FORMAT_RLE,
                "#CXRLE Pos=-1,1 Gen=4\nx = 2, y = 3, rule = B36/S23\nbo2$2o!\n");
    expect_text(source, FORMAT_PLAINTEXT, "!Generation 4 in B36/S23\n.O\n.\nOO\n");
    expect_text(source, FORMAT_LIFE105, "#Life 1.05\n#R B36/S23\n#P -1 1\n.*\n.\n**\n");
    expect_text(source, FORMAT_LIFE106, "#Life 1.06\n#R B36/S23\n0 1\n-1 3\n0 3\n");
    expect_text(source, FORMAT_MACROCELL,
                "[M2] (lifeboard)\n#R B36/S23\n#G 4\n$$.......*$\n4 0 1 0 0\n5 0 2 0 0\n"
                "*$$*$\n4 4 0 0 0\n5 5 0 0 0\n6 0 0 3 6\n");
}

// Clusters of runs, from none to many, around a point that may be very far out.
static Pattern random_pattern(Random *random, int64_t spread) {
    Pattern pattern = {
        .shape = shape_create(),
        .rule = rule_from_counts(random_next(random) & 0x1FE, random_next(random) & 0x1FF),
        .generation = random_between(random, 0, PATTERN_MAX_GENERATION),
    };
    int64_t reach = INT64_C(1) << random_between(random, 0, 59);
    Point middle = {random_between(random, -reach, reach), random_between(random, -reach, reach)};
    for (int64_t clusters = random_between(random, 0, 4); clusters > 0; clusters--) {
        int64_t x = middle.x + random_between(random, -spread, spread);
        int64_t y = middle.y + random_between(random, -spread, spread);
        for (int64_t runs = random_between(random, 1, 200); runs > 0; runs--)
            shape_add_run(
                pattern.shape,
                (Point){x + random_between(random, 0, 90), y + random_between(random, 0, 90)},
                random_between(random, 1, runs % 16 ? 3 : 150), 1);
    }
    return pattern;
}

static void check_round_trip(uint64_t seed, PatternFormat format) {
    Random random = {seed};
    bool picture = format == FORMAT_PLAINTEXT;
    Pattern pattern = random_pattern(&random, picture || seed % 2 ? 100 : INT64_C(1) << 58);
    Buffer text = write_text(&pattern, format);
    Pattern again = read_bytes(text.data, text.length);

    // Put back what the format does not keep.
    if (format != FORMAT_RLE && format != FORMAT_MACROCELL)
        again.generation = pattern.generation;
    if (picture) {
        Rect bounds = shape_bounds(pattern.shape);
        shape_move(again.shape, bounds.x, bounds.y);
        again.rule = pattern.rule;
    }
    Buffer before = write_text(&pattern, FORMAT_RLE);
    Buffer after = write_text(&again, FORMAT_RLE);
    if (strcmp(before.data, after.data) != 0)
        fail_msg("seed %d differs after format %d", (int)seed, format);
    buffer_free(&before);
    buffer_free(&after);
    buffer_free(&text);
    pattern_free(&pattern);
    pattern_free(&again);
}

TEST(random_patterns_survive_every_format) {
    for (uint64_t seed = 1; seed <= 60; seed++)
        for (int format = FORMAT_RLE; format <= FORMAT_MACROCELL; format++)
            check_round_trip(seed, (PatternFormat)format);
}

TEST(rle_lines_are_short_and_never_split_a_count) {
    Pattern pattern = {.shape = shape_create(), .rule = rule_life()};
    for (int64_t i = 0; i < 300; i++)
        shape_add_run(pattern.shape, (Point){i * i * i * 50, 0}, i % 40 + 1, 1);
    Buffer text = write_text(&pattern, FORMAT_RLE);
    for (char *line = strchr(strstr(text.data, "rule"), '\n') + 1; *line;) {
        size_t length = strcspn(line, "\n");
        assert_in_range(length, 1, 70);
        assert_non_null(strchr("bo$!", line[length - 1]));
        line += length + 1;
    }
    buffer_free(&text);
    pattern_free(&pattern);
}

TEST(text_past_the_limit_is_refused_and_leaves_the_buffer_as_it_was) {
    const char *source = "o999999999999b9o999999999999$o!";
    Pattern pattern = read_bytes(source, strlen(source));
    Buffer text = {0};
    buffer_append_text(&text, "kept");
    for (int format = FORMAT_RLE; format <= FORMAT_MACROCELL; format++) {
        Error error;
        size_t limit = format == FORMAT_PLAINTEXT ? PATTERN_MAX_TEXT_BYTES : 60;
        assert_false(pattern_write(&pattern, (PatternFormat)format, limit, &text, &error));
        assert_int_equal(error.code, ERROR_TOO_LARGE);
        assert_string_equal(text.data, "kept");
    }
    assert_contains(pattern_write_caveat(&pattern, FORMAT_RLE), "only from mc");
    assert_null(pattern_write_caveat(&pattern, FORMAT_MACROCELL));
    buffer_free(&text);
    pattern_free(&pattern);
}

TEST(the_corners_of_the_open_grid_survive_every_format_that_has_positions) {
    const Rect all = RECT_EVERYWHERE;
    Pattern pattern = {
        .shape = shape_create(), .rule = rule_life(), .generation = PATTERN_MAX_GENERATION};
    for (int i = 0; i < 4; i++)
        shape_add_run(pattern.shape,
                      (Point){all.x + i % 2 * (all.w - 1), all.y + i / 2 * (all.h - 1)}, 1, 1);
    const PatternFormat formats[] = {FORMAT_RLE, FORMAT_MACROCELL, FORMAT_LIFE105, FORMAT_LIFE106};
    for (int i = 0; i < 4; i++) {
        Buffer text = write_text(&pattern, formats[i]);
        Pattern again = read_bytes(text.data, text.length);
        assert_true(rect_equal(shape_bounds(again.shape), all));
        assert_int_equal(shape_population(again.shape), 4);
        assert_int_equal(again.generation, i < 2 ? PATTERN_MAX_GENERATION : 0);
        buffer_free(&text);
        pattern_free(&again);
    }
    pattern_free(&pattern);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_looks_as_other_programs_expect),
        cmocka_unit_test(random_patterns_survive_every_format),
        cmocka_unit_test(rle_lines_are_short_and_never_split_a_count),
        cmocka_unit_test(text_past_the_limit_is_refused_and_leaves_the_buffer_as_it_was),
        cmocka_unit_test(the_corners_of_the_open_grid_survive_every_format_that_has_positions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
