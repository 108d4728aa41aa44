// Assertions about what a pattern's text reads as.
#include "expect.h"

#include <inttypes.h>

Pattern read_bytes(const void *bytes, size_t length) {
    Pattern pattern;
    Error error;
    if (!pattern_read(bytes, length, ROOMY_LIMITS, &pattern, &error))
        fail_msg("refused (%s): %.*s", error.message, (int)length, (const char *)bytes);
    return pattern;
}

void expect_pattern(Pattern pattern, const char *reading) {
    Buffer rle = {0};
    assert_true(pattern_write(&pattern, FORMAT_RLE, SIZE_MAX, &rle, &(Error){0}));
    char rule[RULE_TEXT_SIZE];
    rule_format(&pattern.rule, rule);
    Rect bounds = shape_bounds(pattern.shape);
    const char *cells = strchr(strstr(rle.data, "rule"), '\n') + 1;

    Buffer found = {0};
    buffer_printf(&found, "%" PRId64 ",%" PRId64 " %" PRId64 " %s %.*s%s", bounds.x, bounds.y,
                  pattern.generation, rule, (int)strlen(cells) - 1, cells,
                  *pattern.warning ? " warning" : "");
    assert_string_equal(found.data, reading);
    buffer_free(&found);
    buffer_free(&rle);
    pattern_free(&pattern);
}

void expect_reading(const char *text, const char *reading) {
    expect_pattern(read_bytes(text, strlen(text)), reading);
}

void expect_bytes_refused(const void *bytes, size_t length, ErrorCode code, const char *message) {
    Pattern pattern;
    Error error;
    if (pattern_read(bytes, length, ROOMY_LIMITS, &pattern, &error))
        fail_msg("not refused: %.*s", (int)length, (const char *)bytes);
    assert_contains(error.message, message);
    assert_int_equal(error.code, code);
    assert_null(pattern.shape);
}

void expect_broken(const char *text, const char *message) {
    expect_bytes_refused(text, strlen(text), ERROR_BAD_PATTERN, message);
}

void expect_unsupported(const char *text, const char *message) {
    expect_bytes_refused(text, strlen(text), ERROR_UNSUPPORTED, message);
}

void expect_too_large(const char *text, const char *message) {
    expect_bytes_refused(text, strlen(text), ERROR_TOO_LARGE, message);
}
