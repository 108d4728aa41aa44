// Taking clean text apart: lines, words and numbers. What runs for each line is inline, since a
// text may have a hundred million.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define DIGITS "0123456789"

// Part of a string, so there is always a character at `end` to look at.
typedef struct Span {
    const char *at, *end;
} Span;

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_one_of(char c, const char *set) {
    for (; *set; set++)
        if (*set == c)
            return true;
    return false;
}

static inline int to_small_letter(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static inline size_t span_length(Span span) {
    return (size_t)(span.end - span.at);
}

static inline bool span_is_empty(Span span) {
    return span.at == span.end;
}

static inline void span_skip(Span *span, const char *set) {
    while (span->at < span->end && is_one_of(*span->at, set))
        span->at++;
}

// Without spaces at either end.
static inline Span span_trim(Span span) {
    span_skip(&span, " ");
    while (span.at < span.end && span.end[-1] == ' ')
        span.end--;
    return span;
}

// In either case.
static inline bool span_starts_with(Span span, const char *prefix) {
    for (; *prefix; prefix++, span.at++)
        if (span_is_empty(span) || to_small_letter(*span.at) != to_small_letter(*prefix))
            return false;
    return true;
}

// How many of its characters are in `set`; whether any is; whether all are.
size_t span_count(Span span, const char *set);
bool span_has_any(Span span, const char *set);
bool span_is_made_of(Span span, const char *set);

// Each of these takes something off the front of the span, or returns false and takes nothing.

// What lies before the separator or the end, and the separator.
static inline bool span_take_until(Span *span, char separator, Span *part) {
    if (span_is_empty(*span))
        return false;
    const char *found = memchr(span->at, separator, span_length(*span));
    *part = (Span){span->at, found ? found : span->end};
    span->at = found ? found + 1 : span->end;
    return true;
}

// A line, trimmed.
static inline bool span_take_line(Span *span, Span *line) {
    if (!span_take_until(span, '\n', line))
        return false;
    *line = span_trim(*line);
    return true;
}

// `prefix` in either case, and the spaces after it.
static inline bool span_take_prefix(Span *span, const char *prefix) {
    if (!span_starts_with(*span, prefix))
        return false;
    span->at += strlen(prefix);
    span_skip(span, " ");
    return true;
}

// The next line that begins with '#', and all above it.
bool span_take_comment(Span *span, Span *line);
// What lies between spaces.
bool span_take_word(Span *span, Span *word);
// A whole number, maybe signed, and the spaces after it. One too large for any use comes out as
// SPAN_HUGE or its negative, which is still safe to add to a coordinate.
bool span_take_integer(Span *span, int64_t *value);
// Two whole numbers, with spaces or a comma between them.
bool span_take_pair(Span *span, int64_t *x, int64_t *y);

// More than the width of RECT_EVERYWHERE.
#define SPAN_HUGE (INT64_C(5) << 60)
