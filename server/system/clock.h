// The time, as something to hand to a module, so that a test can hand it another.
#pragma once

#include "base/duration.h"

typedef struct Clock {
    int64_t (*now_ns)(void *context);  // monotonic, and above 0
    int64_t (*wall_ms)(void *context); // since the Unix epoch
    void *context;
} Clock;

// CLOCK_MONOTONIC and CLOCK_REALTIME.
Clock clock_system(void);

// The processor time that the calling thread has used.
int64_t clock_thread_cpu_ns(void);

static inline int64_t clock_now_ns(const Clock *clock) {
    return clock->now_ns(clock->context);
}

static inline int64_t clock_wall_ms(const Clock *clock) {
    return clock->wall_ms(clock->context);
}
