// Taking clean text apart: lines, words and numbers.
#include "pattern/span.h"

#include <string.h>
#include <strings.h>

bool is_one_of(char c, const char *set) {
    return c && strchr(set, c);
}

static void skip_spaces(Span *span) {
    while (span->at < span->end && *span->at == ' ')
        span->at++;
}

Span span_trim(Span span) {
    skip_spaces(&span);
    while (span.at < span.end && span.end[-1] == ' ')
        span.end--;
    return span;
}

bool span_starts_with(Span span, const char *prefix) {
    size_t length = strlen(prefix);
    return span_length(span) >= length && strncasecmp(span.at, prefix, length) == 0;
}

size_t span_count(Span span, const char *set) {
    size_t count = 0;
    for (; span.at < span.end; span.at++)
        count += is_one_of(*span.at, set);
    return count;
}

bool span_is_made_of(Span span, const char *set) {
    while (span.at < span.end && is_one_of(*span.at, set))
        span.at++;
    return span_is_empty(span);
}

static bool take_until(Span *span, char separator, Span *part) {
    if (span_is_empty(*span))
        return false;
    const char *found = memchr(span->at, separator, span_length(*span));
    *part = (Span){span->at, found ? found : span->end};
    span->at = found ? found + 1 : span->end;
    return true;
}

bool span_take_line(Span *span, Span *line) {
    if (!take_until(span, '\n', line))
        return false;
    *line = span_trim(*line);
    return true;
}

bool span_take_comment(Span *span, Span *line) {
    Span rest = *span;
    for (const char *mark; (mark = memchr(rest.at, '#', span_length(rest)));) {
        const char *line_end = memrchr(rest.at, '\n', (size_t)(mark - rest.at));
        rest.at = line_end ? line_end + 1 : rest.at;
        if (span_take_line(&rest, line) && line->at == mark) {
            *span = rest;
            return true;
        }
    }
    return false;
}

bool span_take_word(Span *span, Span *word) {
    skip_spaces(span);
    return take_until(span, ' ', word);
}

bool span_take_prefix(Span *span, const char *prefix) {
    if (!span_starts_with(*span, prefix))
        return false;
    span->at += strlen(prefix);
    skip_spaces(span);
    return true;
}

bool span_take_integer(Span *span, int64_t *value) {
    if (span_is_empty(*span))
        return false;
    bool negative = *span->at == '-';
    const char *at = span->at + (negative || *span->at == '+');
    if (at == span->end || !is_digit(*at))
        return false;
    int64_t size = 0;
    for (; at < span->end && is_digit(*at); at++)
        size = size < SPAN_HUGE / 10 ? size * 10 + (*at - '0') : SPAN_HUGE;
    *value = negative ? -size : size;
    span->at = at;
    skip_spaces(span);
    return true;
}

bool span_take_pair(Span *span, int64_t *x, int64_t *y) {
    Span rest = *span;
    int64_t first;
    if (!span_take_integer(&rest, &first))
        return false;
    bool separated = (*rest.at == ',' && span_take_prefix(&rest, ",")) || rest.at[-1] == ' ';
    if (!separated || !span_take_integer(&rest, y))
        return false;
    *x = first;
    *span = rest;
    return true;
}
