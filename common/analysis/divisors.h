// Arithmetic on periods.
#pragma once

#include <stdint.h>

// Of numbers that are not negative.
static inline int64_t greatest_common_divisor(int64_t a, int64_t b) {
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

// Of positive numbers. It stops at INT64_MAX.
static inline int64_t least_common_multiple(int64_t a, int64_t b) {
    int64_t product;
    return __builtin_mul_overflow(a / greatest_common_divisor(a, b), b, &product) ? INT64_MAX
                                                                                  : product;
}

// These two round down, even below 0.
static inline int64_t floor_divide(int64_t number, int64_t period) {
    return number / period - (number % period < 0);
}

static inline int64_t floor_modulo(int64_t number, int64_t period) {
    return number - period * floor_divide(number, period);
}
