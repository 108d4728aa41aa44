// Sets of spans.
#include "base/spans.h"

#include "base/memory.h"
#include "base/number.h"

#include <stdlib.h>
#include <string.h>

void spans_free(Spans *spans) {
    free(spans->items);
    *spans = (Spans){0};
}

Spans spans_copy(const Spans *spans) {
    Spans copy = {0};
    spans_add_all(&copy, spans);
    return copy;
}

size_t spans_find(const Spans *spans, int64_t number) {
    size_t low = 0;
    for (size_t high = spans->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (spans->items[middle].last < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool spans_has(const Spans *spans, int64_t number) {
    size_t index = spans_find(spans, number);
    return index < spans->count && spans->items[index].first <= number;
}

void spans_add(Spans *spans, int64_t first, int64_t last) {
    if (first > last)
        return;
    size_t begin = spans_find(spans, first - 1);
    size_t end = begin;
    for (; end < spans->count && spans->items[end].first <= last + 1; end++) {
        first = number_min(first, spans->items[end].first);
        last = number_max(last, spans->items[end].last);
    }
    spans->items =
        memory_reserve(spans->items, &spans->capacity, spans->count + 1, sizeof(NumberSpan));
    memmove(&spans->items[begin + 1], &spans->items[end],
            (spans->count - end) * sizeof(NumberSpan));
    spans->items[begin] = (NumberSpan){first, last};
    spans->count = spans->count + 1 - (end - begin);
}

void spans_remove(Spans *spans, int64_t first, int64_t last) {
    if (first <= last)
        spans_remove_all(spans, &(Spans){&(NumberSpan){first, last}, 1, 1});
}

// In rising order, so that each is added at the end.
void spans_add_all(Spans *spans, const Spans *others) {
    Spans all = {0};
    for (size_t i = 0, j = 0; i < spans->count || j < others->count;) {
        bool is_ours = j == others->count ||
                       (i < spans->count && spans->items[i].first < others->items[j].first);
        NumberSpan next = is_ours ? spans->items[i++] : others->items[j++];
        spans_add(&all, next.first, next.last);
    }
    spans_free(spans);
    *spans = all;
}

void spans_remove_all(Spans *spans, const Spans *others) {
    Spans left = {0};
    for (size_t i = 0; i < spans->count; i++) {
        NumberSpan span = spans->items[i];
        for (size_t j = spans_find(others, span.first);
             j < others->count && others->items[j].first <= span.last; j++) {
            spans_add(&left, span.first, others->items[j].first - 1);
            span.first = others->items[j].last + 1;
        }
        spans_add(&left, span.first, span.last);
    }
    spans_free(spans);
    *spans = left;
}
