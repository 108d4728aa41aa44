// What bounds a step, and how it ended.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct StepBudget {
    // Asked after about each 0.1 ms of work, but on tiles only between generations. So every call
    // of a step gets something done, even if this is always true.
    bool (*is_spent)(void *context);
    void *context;
} StepBudget;

typedef enum StepEnd {
    STEP_DONE,
    STEP_BUDGET_SPENT,
    STEP_MEMORY_FULL,
    // The next generation would pass the config's max_number.
    STEP_GENERATION_LIMIT,
    STEP_POPULATION_LIMIT,
    STEP_COORDINATE_LIMIT,
} StepEnd;

typedef struct StepResult {
    int64_t generations; // that it advanced; a spent budget may leave none to show for it yet
    StepEnd end;
} StepResult;
