// Macrocell files that are read as trees, and written from them.
#include "expect.h"

// A square of 2^level cells around the origin, with one leaf in every 8x8.
static Buffer tiling(const char *header, const char *leaf, int level) {
    Buffer text = {0};
    buffer_printf(&text, "[M2] (lifeboard)\n%s%s\n", header, leaf);
    for (int i = 4; i <= level; i++)
        buffer_printf(&text, "%d %d %d %d %d\n", i, i - 3, i - 3, i - 3, i - 3);
    return text;
}

static bool read_unexpanded(Buffer text, size_t max_bytes, Pattern *pattern, Error *error) {
    PatternLimits limits = {PATTERN_MAX_TEXT_BYTES, max_bytes};
    bool ok = pattern_read_with(text.data, text.length, &limits,
                                (PatternOptions){.may_give_tree = true}, pattern, error);
    buffer_free(&text);
    return ok;
}

static Pattern read_tiling(int level, size_t max_bytes) {
    Pattern pattern;
    Error error;
    if (!read_unexpanded(tiling("#R B3/S23\n#G 7\n", "**$*$$$$$$.......*$", level), max_bytes,
                         &pattern, &error))
        fail_msg("%s", error.message);
    return pattern;
}

static void expect_refused(Buffer text, size_t max_bytes, ErrorCode code, const char *message) {
    Pattern pattern;
    Error error;
    assert_false(read_unexpanded(text, max_bytes, &pattern, &error));
    assert_contains(error.message, message);
    assert_int_equal(error.code, code);
    assert_null(pattern.tree);
}

static Buffer write_as(const Pattern *pattern, PatternFormat format) {
    Buffer text = {0};
    assert_true(pattern_write(pattern, format, 1 << 24, &text, &(Error){0}));
    return text;
}

static void expect_same_text(Buffer a, Buffer b) {
    assert_string_equal(a.data, b.data);
    buffer_free(&a);
    buffer_free(&b);
}

TEST(a_huge_pattern_is_read_and_written_back_without_being_expanded) {
    const int64_t side = INT64_C(1) << 24;
    Pattern pattern = read_tiling(24, 100000);
    assert_null(pattern.shape);
    assert_int_equal(pattern.generation, 7);
    assert_int_equal(pattern_population(&pattern), side * side / 16);
    assert_true(rect_equal(pattern_bounds(&pattern), (Rect){-side / 2, 1 - side / 2, side, side}));
    expect_same_text(write_as(&pattern, FORMAT_MACROCELL),
                     tiling("#R B3/S23\n#G 7\n", "**$*$$$$$$.......*$", 24));
    pattern_free(&pattern);
}

TEST(a_small_pattern_is_a_shape_unless_only_a_tree_fits_and_both_write_alike) {
    Pattern shaped = read_tiling(10, 1 << 20);
    Pattern kept = read_tiling(10, 50000);
    assert_true(shaped.shape && !shaped.tree && kept.tree && !kept.shape);
    expect_same_text(write_as(&shaped, FORMAT_MACROCELL), write_as(&kept, FORMAT_MACROCELL));
    expect_same_text(write_as(&shaped, FORMAT_RLE), write_as(&kept, FORMAT_RLE));

    assert_true(pattern_expand(&kept, 1 << 20, &(Error){0}));
    assert_null(kept.tree);
    expect_same_text(write_as(&shaped, FORMAT_RLE), write_as(&kept, FORMAT_RLE));
    pattern_free(&shaped);
    pattern_free(&kept);
}

TEST(formats_that_must_be_expanded_refuse_a_huge_tree_and_point_to_mc) {
    Pattern pattern = read_tiling(40, 1 << 30);
    for (PatternFormat format = 0; format < FORMAT_MACROCELL; format++) {
        Buffer text = {0};
        Error error;
        assert_false(pattern_write(&pattern, format, PATTERN_MAX_TEXT_BYTES, &text, &error));
        assert_int_equal(error.code, ERROR_TOO_LARGE);
        assert_contains(error.message, "format mc");
        assert_int_equal(text.length, 0);
    }
    assert_non_null(pattern.tree);
    pattern_free(&pattern);
}

TEST(a_tree_keeps_to_the_memory_limit_the_grid_and_the_range_of_coordinates) {
    expect_refused(tiling("", "*$", 40), 1000, ERROR_TOO_LARGE, "1000 bytes for its nodes");
    expect_refused(tiling("#R B3/S23:T999,999\n", "*$", 20), 1 << 20, ERROR_BAD_PATTERN,
                   "outside the rule's grid");
    expect_refused(tiling("", "*$", 63), 1 << 20, ERROR_TOO_LARGE, "2^61");
    // The format's rows lie one lower than ours.
    expect_refused(tiling("", "$$$$$$$*$", 62), 1 << 20, ERROR_TOO_LARGE, "2^61");
    Pattern pattern;
    assert_true(read_unexpanded(tiling("", "$$$$$$*$", 62), 1 << 20, &pattern, &(Error){0}));
    pattern_free(&pattern);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_huge_pattern_is_read_and_written_back_without_being_expanded),
        cmocka_unit_test(a_small_pattern_is_a_shape_unless_only_a_tree_fits_and_both_write_alike),
        cmocka_unit_test(formats_that_must_be_expanded_refuse_a_huge_tree_and_point_to_mc),
        cmocka_unit_test(a_tree_keeps_to_the_memory_limit_the_grid_and_the_range_of_coordinates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
