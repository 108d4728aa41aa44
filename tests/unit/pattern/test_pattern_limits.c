// Small texts that ask for a great deal, and large ones that fit.
#include "expect.h"

#include "pattern/gzip.h"

#include <stdio.h>
#include <sys/resource.h>

static long peak_memory_kib(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static Buffer repeat(const char *opening, const char *part, int times) {
    Buffer text = {0};
    buffer_append_text(&text, opening);
    for (int i = 0; i < times; i++)
        buffer_append_text(&text, part);
    return text;
}

// A square of side 2^level with a cell in every leaf, or with none.
static Buffer deep_macrocell(const char *leaf, int level) {
    Buffer text = {0};
    buffer_printf(&text, "[M2]\n%s\n", leaf);
    for (int node = 1; node + 3 <= level; node++)
        buffer_printf(&text, "%d %d %d %d %d\n", node + 3, node, node, node, node);
    return text;
}

static void expect_buffer_too_large(Buffer text, const char *message) {
    expect_bytes_refused(text.data, text.length, ERROR_TOO_LARGE, message);
    buffer_free(&text);
}

static ErrorCode read_within(const Buffer *text, size_t text_bytes, size_t chunks) {
    Pattern pattern;
    Error error = {0};
    pattern_read(text->data, text->length, &(PatternLimits){text_bytes, chunks * SHAPE_CHUNK_BYTES},
                 &pattern, &error);
    pattern_free(&pattern);
    return error.code;
}

// The limit is 1 GiB. This comes first, while the peak is still low.
TEST(what_would_pass_the_memory_limit_is_refused_before_the_memory_is_taken) {
    long before_kib = peak_memory_kib();
    expect_too_large("999999999999o!", "memory limit");
    expect_too_large("!\n@!\n999999999999O", "memory limit");
    expect_buffer_too_large(repeat("", "2000000o64$", 100), "memory limit");
    expect_buffer_too_large(deep_macrocell("*", 60), "memory limit");
    expect_buffer_too_large(deep_macrocell("*", 17), "memory limit");
    assert_in_range(peak_memory_kib() - before_kib, 0, 150 << 10);
}

TEST(numbers_past_any_coordinate_do_not_wrap_around) {
    expect_too_large("18446744073709551617o!", "2^61");
    expect_too_large("18446744073709551616bo!", "2^61");
    expect_buffer_too_large(repeat("", "999999999999999999$o", 20), "2^61");
    expect_too_large("#CXRLE Pos=-99999999999999999999,0\n99999999999999999999bo!", "2^61");
    expect_too_large("#CXRLE Pos=-2305843009213693952,0\n99999999999999999999bo!", "2^61");
    expect_too_large("#Life 1.06\n2305843009213693952 0", "2^61");
    expect_too_large("#CXRLE Gen=99999999999999999999\no!", "generation");
    expect_too_large("#Life 1.06\n0 -99999999999999999999", "2^61");
    expect_buffer_too_large(deep_macrocell("*", 100), "63 levels");
}

TEST(empty_space_costs_nothing) {
    expect_reading("o999999999999b999999999999$o!", "0,0 0 B3/S23 o999999999999$o!");
    Buffer text = deep_macrocell("$", 60);
    expect_reading(text.data, "0,0 0 B3/S23 !");
    buffer_free(&text);
}

TEST(the_memory_limit_is_exact) {
    Buffer rows = repeat("", "640o$", 65);
    assert_int_equal(read_within(&rows, SIZE_MAX, 20), ERROR_NONE);
    assert_int_equal(read_within(&rows, SIZE_MAX, 19), ERROR_TOO_LARGE);
    buffer_free(&rows);

    // 16 nodes of a chunk's size, which the tree's offset of one row spreads over 20 chunks.
    Buffer tree = deep_macrocell("$$$$$$$*", 8);
    assert_int_equal(read_within(&tree, SIZE_MAX, 20), ERROR_NONE);
    assert_int_equal(read_within(&tree, SIZE_MAX, 19), ERROR_TOO_LARGE);
    buffer_free(&tree);
}

TEST(a_pattern_too_large_to_build_unchecked_is_counted_and_then_built) {
    Buffer text = repeat("#CXRLE Pos=0,0 Gen=3\n", "o63b", 60000);
    Pattern pattern = read_bytes(text.data, text.length);
    assert_int_equal(shape_population(pattern.shape), 60000);
    assert_int_equal(shape_bounds(pattern.shape).w, 64 * 59999 + 1);
    pattern_free(&pattern);
    buffer_free(&text);
}

TEST(the_text_limit_holds_after_gunzip) {
    Buffer text = repeat("o!", "                ", 1100000);
    Buffer packed = {0};
    gzip_compress(text.data, text.length, &packed);
    assert_int_equal(read_within(&packed, text.length, 1), ERROR_NONE);
    assert_int_equal(read_within(&packed, text.length - 1, 1), ERROR_TOO_LARGE);
    assert_int_equal(read_within(&text, text.length - 1, 1), ERROR_TOO_LARGE);
    buffer_free(&packed);
    buffer_free(&text);
}

static Buffer pack(Buffer text) {
    Buffer packed = {0};
    gzip_compress(text.data, text.length, &packed);
    buffer_free(&text);
    return packed;
}

// Members are joined, so this is gzip of the opening and so many MiB of the part.
static Buffer gzip_repeating(const char *opening, const char *part, int mebibytes) {
    Buffer packed = pack(repeat(opening, "", 0));
    Buffer member = pack(repeat("", part, (1 << 20) / (int)strlen(part)));
    for (int i = 0; i < mebibytes; i++)
        buffer_append(&packed, member.data, member.length);
    buffer_free(&member);
    return packed;
}

TEST(a_gzip_bomb_within_the_text_limit_is_refused_by_its_start) {
    expect_buffer_too_large(gzip_repeating("", "o63b", 32), "by the pace of its start");

    Buffer blank = gzip_repeating("", " ", 9);
    expect_bytes_refused(blank.data, blank.length, ERROR_BAD_PATTERN, "only the start is searched");
    buffer_free(&blank);
}

TEST(gzip_of_sheer_repetition_loads_if_it_fits) {
    // Each MiB of this is 8,192 chunks.
    char part[129];
    snprintf(part, sizeof part, "%-128s", "o63b");
    Buffer packed = gzip_repeating("x = 0, y = 0\n", part, 9);
    assert_int_equal(read_within(&packed, SIZE_MAX, 9 * 8192 + 9), ERROR_NONE);
    buffer_free(&packed);

    packed = gzip_repeating("640o!", " ", 20);
    assert_int_equal(read_within(&packed, SIZE_MAX, 10), ERROR_NONE);
    buffer_free(&packed);

    packed = gzip_repeating("#C", " ", 9);
    gzip_compress("\n" GLIDER, strlen("\n" GLIDER), &packed);
    expect_pattern(read_bytes(packed.data, packed.length), "0,0 0 B3/S23 " GLIDER);
    buffer_free(&packed);
}

TEST(macrocell_nodes_count_against_the_limits) {
    Buffer text = repeat("[M2]\n", "*\n", 1000);
    assert_int_equal(read_within(&text, text.length, 4), ERROR_TOO_LARGE);
    buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_would_pass_the_memory_limit_is_refused_before_the_memory_is_taken),
        cmocka_unit_test(numbers_past_any_coordinate_do_not_wrap_around),
        cmocka_unit_test(empty_space_costs_nothing),
        cmocka_unit_test(the_memory_limit_is_exact),
        cmocka_unit_test(a_pattern_too_large_to_build_unchecked_is_counted_and_then_built),
        cmocka_unit_test(the_text_limit_holds_after_gunzip),
        cmocka_unit_test(a_gzip_bomb_within_the_text_limit_is_refused_by_its_start),
        cmocka_unit_test(gzip_of_sheer_repetition_loads_if_it_fits),
        cmocka_unit_test(macrocell_nodes_count_against_the_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
