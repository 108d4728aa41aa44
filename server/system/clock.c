// The system's clocks.
#include "system/clock.h"

#include <time.h>

static int64_t read_ns(clockid_t id) {
    struct timespec now;
    clock_gettime(id, &now);
    return now.tv_sec * SECOND_NS + now.tv_nsec;
}

static int64_t system_now_ns(void *context) {
    (void)context;
    return read_ns(CLOCK_MONOTONIC);
}

static int64_t system_wall_ms(void *context) {
    (void)context;
    return read_ns(CLOCK_REALTIME) / MILLISECOND_NS;
}

Clock clock_system(void) {
    return (Clock){.now_ns = system_now_ns, .wall_ms = system_wall_ms};
}

int64_t clock_thread_cpu_ns(void) {
    return read_ns(CLOCK_THREAD_CPUTIME_ID);
}
