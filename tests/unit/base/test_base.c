// The small tools that everything else stands on.
#include "support/test.h"

#include "base/bucket.h"
#include "base/buffer.h"
#include "base/duration.h"
#include "base/error.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/random.h"
#include "base/spans.h"
#include "base/text.h"

enum {
    KEYS = 500
};

static bool drop_multiples_of_three(void *value, void *visits) {
    ++*(size_t *)visits;
    int64_t *held = value;
    if (*held % 3 != 0)
        return false;
    *held = 0;
    return true;
}

TEST(a_map_agrees_with_an_array_as_it_grows_and_shrinks) {
    Random random = {1};
    Map map = map_make(sizeof(int64_t));
    int64_t held[KEYS] = {0};
    for (int step = 1; step <= 40000; step++) {
        int64_t key = random_between(&random, 0, KEYS - 1);
        assert_ptr_equal(map_get(&map, &key), held[key] ? &held[key] : NULL);
        bool filling = step / 4000 % 2 == 0;
        if (filling) {
            held[key] = step;
            map_put(&map, &key, &held[key]);
        } else {
            assert_ptr_equal(map_remove(&map, &key), held[key] ? &held[key] : NULL);
            held[key] = 0;
        }
        if (step % 700 == 0) {
            size_t before = map.count;
            size_t visits = 0;
            map_remove_if(&map, drop_multiples_of_three, &visits);
            assert_int_equal(visits, before);
        }
    }
    map_free(&map);
}

TEST(a_bucket_gives_its_burst_and_then_its_rate) {
    Rate rate = {.per_second = 10, .burst = 20};
    Bucket bucket = {0};
    for (int i = 0; i < 20; i++)
        assert_true(bucket_take(&bucket, rate, 1, SECOND_NS));
    assert_false(bucket_take(&bucket, rate, 1, SECOND_NS));
    assert_int_equal(bucket_wait_ns(&bucket, rate, 1, SECOND_NS), 100 * MILLISECOND_NS);
    assert_true(bucket_take(&bucket, rate, 10, 2 * SECOND_NS));
    assert_false(bucket_is_full(&bucket, 3 * SECOND_NS));
    assert_true(bucket_is_full(&bucket, 4 * SECOND_NS));
    assert_true(bucket_take(&bucket, (Rate){0}, 1e9, 2 * SECOND_NS));
}

TEST(malformed_utf8_is_not_valid) {
    const char *malformed[] = {"\x80", "\xC0\xAF", "\xE2\x82", "\xED\xA0\x80", "\xF4\x90\x80\x80"};
    for (size_t i = 0; i < ARRAY_LENGTH(malformed); i++)
        assert_false(text_is_valid(malformed[i], strlen(malformed[i])));
    assert_false(text_is_valid("a\0b", 3));
    assert_true(text_is_valid("é€😀\n", 10));
    assert_int_equal(text_count_characters("é€😀\n"), 4);
}

TEST(an_error_is_one_valid_line_whatever_it_quotes) {
    Error error;
    assert_false(error_set(&error, ERROR_BAD_PATTERN, "saw %s", "é\n\xFF\x1B[0m"));
    error_format(&error, error.code, "file: %s", error.message);
    assert_string_equal(error.message, "file: saw é???[0m");
}

TEST(integers_are_written_in_full) {
    Buffer text = {0};
    buffer_append_integer(&text, INT64_MIN);
    buffer_printf(&text, " %s ", "to");
    buffer_append_integer(&text, 0);
    assert_string_equal(text.data, "-9223372036854775808 to 0");
    buffer_free(&text);
}

TEST(spans_agree_with_a_plain_set) {
    enum {
        SIZE = 60
    };
    Random random = {7};
    Spans spans[2] = {0};
    bool plain[2][SIZE] = {0};
    for (int round = 0; round < 5000; round++) {
        int side = round % 2;
        int64_t dice = random_between(&random, 0, 19);
        int64_t first = random_between(&random, 0, SIZE - 1);
        int64_t last = number_min(first + random_between(&random, -1, 6), SIZE - 1);
        if (dice < 2)
            (dice ? spans_add_all : spans_remove_all)(&spans[side], &spans[!side]);
        else
            (dice % 2 ? spans_add : spans_remove)(&spans[side], first, last);

        size_t runs = 0;
        for (int n = 0; n < SIZE; n++) {
            if (dice < 2 ? plain[!side][n] : n >= first && n <= last)
                plain[side][n] = dice % 2;
            assert_int_equal(spans_has(&spans[side], n), plain[side][n]);
            runs += plain[side][n] && (n == 0 || !plain[side][n - 1]);
        }
        assert_int_equal(spans[side].count, runs);
    }
    spans_free(&spans[0]);
    spans_free(&spans[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_agrees_with_an_array_as_it_grows_and_shrinks),
        cmocka_unit_test(a_bucket_gives_its_burst_and_then_its_rate),
        cmocka_unit_test(malformed_utf8_is_not_valid),
        cmocka_unit_test(an_error_is_one_valid_line_whatever_it_quotes),
        cmocka_unit_test(integers_are_written_in_full),
        cmocka_unit_test(spans_agree_with_a_plain_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
