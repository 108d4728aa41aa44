// What bounds an analysis. Without the callback, the same budget always gives the same result.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// It is asked after about each 0.1 ms of work, and told the effort so far.
typedef struct AnalysisStop {
    bool (*is_due)(void *context, int64_t effort);
    void *context;
} AnalysisStop;

typedef struct AnalysisBudget {
    int64_t max_generations; // that the pattern is followed for
    int64_t max_effort;      // counted from the work done, in units of about a nanosecond
    size_t max_memory_bytes;
    AnalysisStop stop; // to cap time or to cancel; may be {0}
} AnalysisBudget;

#define ANALYSIS_DEFAULT_BUDGET                                                                    \
    ((AnalysisBudget){.max_generations = 1 << 17,                                                  \
                      .max_effort = INT64_C(5000000000),                                           \
                      .max_memory_bytes = (size_t)256 << 20})

// The part of the budget that ran out.
typedef enum AnalysisLimit {
    ANALYSIS_NO_LIMIT,
    ANALYSIS_GENERATIONS,
    ANALYSIS_EFFORT,
    ANALYSIS_MEMORY,
    ANALYSIS_TIME, // the callback ended it
} AnalysisLimit;
