// Chooses how far each leap goes.
#include "life/hash/strides.h"

#include "base/number.h"

enum {
    HOLDS_AFTER_FAILURE = 8
};

Strides strides_make(int first) {
    return (Strides){.longest = (int)number_min(first, LONGEST_STRIDE), .holds = 1};
}

int strides_next(const Strides *strides, int64_t generations) {
    return (int)number_min(strides->longest, 63 - __builtin_clzll((uint64_t)generations));
}

void strides_note_halt(Strides *strides, double effort, bool is_pause) {
    strides->is_paused |= is_pause;
    strides->effort += effort;
}

// Someone is waiting for a leap that paused. So the next is longer only while that pays.
void strides_note_leap(Strides *strides, int stride, double effort) {
    if (stride == strides->longest) {
        double each = (strides->effort + effort) / (double)(INT64_C(1) << stride);
        bool pays = !strides->is_paused || each < 0.8 * strides->last_effort;
        if (strides->holds > 0)
            strides->holds--;
        else if (pays && stride < LONGEST_STRIDE)
            strides->longest++;
        // The first two are equally long, so they show nothing of what doubling gains.
        strides->last_effort = strides->last_effort ? each : 2 * each;
    }
    strides->is_paused = false;
    strides->effort = 0;
}

void strides_note_failure(Strides *strides, int stride) {
    *strides = (Strides){.longest = (int)number_max(stride - 1, 0), .holds = HOLDS_AFTER_FAILURE};
}

// An edit may change the pattern's whole nature. It also sets a paused leap back, and a stream of
// edits must not keep one from ever ending.
void strides_note_edit(Strides *strides) {
    if (strides->is_paused || strides->longest > SHORT_STRIDE)
        *strides = strides_make((int)number_max(0, number_min(strides->longest - 1, SHORT_STRIDE)));
}
