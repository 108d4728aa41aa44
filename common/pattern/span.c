// Taking clean text apart: lines, words and numbers.
#include "pattern/span.h"

size_t span_count(Span span, const char *set) {
    size_t count = 0;
    for (; span.at < span.end; span.at++)
        count += is_one_of(*span.at, set);
    return count;
}

bool span_has_any(Span span, const char *set) {
    for (; *set; set++)
        if (memchr(span.at, *set, span_length(span)))
            return true;
    return false;
}

bool span_is_made_of(Span span, const char *set) {
    return strspn(span.at, set) >= span_length(span);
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
    span_skip(span, " ");
    return span_take_until(span, ' ', word);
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
    span_skip(span, " ");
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
