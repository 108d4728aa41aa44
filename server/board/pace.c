// Stepping a world for a slice of time.
#include "board/pace.h"

#include "system/limits.h"

// Well under a slice, to leave room for generations that suddenly grow dearer.
#define STRIDE_NS (SLICE_NS / 8)
// This bounds the work if the clock stands still.
#define MAX_STRIDES_PER_SLICE 64
#define MAX_STRIDE (INT64_C(1) << 40)

Advance pace_advance(Pace *pace, World *world, const Clock *clock, int64_t generations) {
    Advance advance = {0};
    int64_t began_ns = clock_now_ns(clock);
    for (int i = 0; i < MAX_STRIDES_PER_SLICE && advance.generations < generations &&
                    advance.spent_ns < SLICE_NS && !advance.full;
         i++) {
        pace->stride = number_max(pace->stride, 1);
        int64_t wanted = number_min(pace->stride, generations - advance.generations);
        int64_t done = world_step(world, wanted);
        int64_t took_ns = clock_now_ns(clock) - began_ns - advance.spent_ns;
        advance.generations += done;
        advance.spent_ns += took_ns;
        advance.full = done < wanted;

        if (took_ns > 2 * STRIDE_NS)
            pace->stride = done / (took_ns / STRIDE_NS);
        else if (took_ns > 0 && took_ns < STRIDE_NS / 2 && done == pace->stride)
            pace->stride = number_min(2 * done, MAX_STRIDE);
    }
    return advance;
}
