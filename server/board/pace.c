// Stepping a world for a slice of time.
#include "board/pace.h"

#include "system/limits.h"

// The world asks after each 0.1 ms or so of work. This bounds the work if the clock stands still.
#define MAX_QUESTIONS_PER_SLICE 80

typedef struct Slice {
    const Clock *clock;
    int64_t until_ns;
    int questions;
} Slice;

static bool is_over(void *context) {
    Slice *slice = context;
    return ++slice->questions >= MAX_QUESTIONS_PER_SLICE ||
           clock_now_ns(slice->clock) >= slice->until_ns;
}

Advance pace_advance(World *world, const Clock *clock, int64_t generations, int64_t slice_ns) {
    int64_t began_ns = clock_now_ns(clock);
    Slice slice = {clock, began_ns + slice_ns, 0};
    StepResult step = world_advance(world, generations, &(StepBudget){is_over, &slice});
    return (Advance){step.generations, clock_now_ns(clock) - began_ns, step.end,
                     step.end != STEP_DONE && step.end != STEP_BUDGET_SPENT};
}

bool pace_check_counts(StepEnd end, Error *error) {
    switch (end) {
    case STEP_GENERATION_LIMIT:
        return error_set(error, ERROR_OUT_OF_RANGE,
                         "the board has reached the last generation that it can count");
    case STEP_POPULATION_LIMIT:
        return error_set(error, ERROR_OUT_OF_RANGE,
                         "the population would pass 2^53, the most that the board can count");
    case STEP_COORDINATE_LIMIT:
        return error_set(error, ERROR_OUT_OF_RANGE,
                         "a cell would lie more than 2^53 from the origin, further than the board "
                         "can count");
    default:
        return true;
    }
}
