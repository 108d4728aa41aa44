// Small arithmetic on int64_t.
#pragma once

#include <stdint.h>

static inline int64_t number_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t number_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

// Negative, zero or positive, as qsort() wants it.
static inline int number_compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}
