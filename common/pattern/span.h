// Taking clean text apart: lines, words and numbers.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DIGITS "0123456789"

// Part of a string, so there is always a character at `end` to look at.
typedef struct Span {
    const char *at, *end;
} Span;

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_one_of(char c, const char *set);

static inline size_t span_length(Span span) {
    return (size_t)(span.end - span.at);
}

static inline bool span_is_empty(Span span) {
    return span.at == span.end;
}

// Without spaces at either end.
Span span_trim(Span span);
// In either case.
bool span_starts_with(Span span, const char *prefix);
// How many of its characters are in `set`.
size_t span_count(Span span, const char *set);
bool span_is_made_of(Span span, const char *set);

// Each of these takes something off the front of the span, or returns false and takes nothing.

// A line, trimmed.
bool span_take_line(Span *span, Span *line);
// The next line that begins with '#', and all above it.
bool span_take_comment(Span *span, Span *line);
// What lies between spaces.
bool span_take_word(Span *span, Span *word);
// `prefix` in either case, and the spaces after it.
bool span_take_prefix(Span *span, const char *prefix);
// A whole number, maybe signed, and the spaces after it. One too large for any use comes out as
// SPAN_HUGE or its negative, which is still safe to add to a coordinate.
bool span_take_integer(Span *span, int64_t *value);
// Two whole numbers, with spaces or a comma between them.
bool span_take_pair(Span *span, int64_t *x, int64_t *y);

#define SPAN_HUGE (INT64_C(3) << 60)
