// A set of whole numbers, kept as its unbroken spans.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Both ends are in it. They lie strictly between INT64_MIN and INT64_MAX.
typedef struct NumberSpan {
    int64_t first, last;
} NumberSpan;

// Starts as {0}. The spans rise, and no two touch.
typedef struct Spans {
    NumberSpan *items;
    size_t count, capacity;
} Spans;

// Leaves the set empty.
void spans_free(Spans *spans);
Spans spans_copy(const Spans *spans);

// The index of the first span that ends at `number` or later; `count` if there is none.
size_t spans_find(const Spans *spans, int64_t number);
bool spans_has(const Spans *spans, int64_t number);

// These two do nothing if `first` is above `last`. Adding at the end is quick.
void spans_add(Spans *spans, int64_t first, int64_t last);
void spans_remove(Spans *spans, int64_t first, int64_t last);

void spans_add_all(Spans *spans, const Spans *others);
void spans_remove_all(Spans *spans, const Spans *others);
