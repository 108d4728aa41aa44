// Percentiles of many millions of durations, in constant space.
#include "histogram.h"

#include "base/number.h"

void histogram_add(Histogram *histogram, int64_t duration_ns) {
    histogram->steps[number_min(duration_ns / HISTOGRAM_STEP_NS, HISTOGRAM_STEPS - 1)]++;
    histogram->count++;
}

double histogram_percentile_ms(const Histogram *histogram, double percent) {
    int64_t step = 0;
    for (int64_t seen = 0; seen * 100.0 < histogram->count * percent;)
        seen += histogram->steps[step++];
    return (double)step * HISTOGRAM_STEP_NS / MILLISECOND_NS;
}
