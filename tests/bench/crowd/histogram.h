// Percentiles of many millions of durations, in constant space.
#pragma once

#include "base/duration.h"

enum {
    HISTOGRAM_STEP_NS = 100000,
    HISTOGRAM_STEPS = 600000, // a minute; anything longer counts as that
};

// Starts as {0}.
typedef struct Histogram {
    int64_t count;
    uint32_t steps[HISTOGRAM_STEPS];
} Histogram;

void histogram_add(Histogram *histogram, int64_t duration_ns);

// The duration that this share of them did not exceed, rounded up to a step. 0 if there are none.
double histogram_percentile_ms(const Histogram *histogram, double percent);
