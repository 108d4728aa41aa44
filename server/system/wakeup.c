// A wakeup is a condition variable with a flag.
#include "system/wakeup.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

struct Wakeup {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
    bool is_notified;
};

Wakeup *wakeup_create(void) {
    Wakeup *wakeup = memory_alloc(sizeof *wakeup);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&wakeup->condition, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&wakeup->mutex, NULL);
    return wakeup;
}

void wakeup_destroy(Wakeup *wakeup) {
    pthread_cond_destroy(&wakeup->condition);
    pthread_mutex_destroy(&wakeup->mutex);
    free(wakeup);
}

static void wake(void *context) {
    Wakeup *wakeup = context;
    pthread_mutex_lock(&wakeup->mutex);
    wakeup->is_notified = true;
    pthread_cond_signal(&wakeup->condition);
    pthread_mutex_unlock(&wakeup->mutex);
}

Notify wakeup_notify(Wakeup *wakeup) {
    return (Notify){wake, wakeup};
}

void wakeup_wait(Wakeup *wakeup, int64_t duration_ns) {
    if (duration_ns <= 0)
        return;
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    int64_t ns = until.tv_nsec + duration_ns % SECOND_NS;
    until.tv_sec += duration_ns / SECOND_NS + ns / SECOND_NS;
    until.tv_nsec = ns % SECOND_NS;

    pthread_mutex_lock(&wakeup->mutex);
    while (!wakeup->is_notified &&
           pthread_cond_timedwait(&wakeup->condition, &wakeup->mutex, &until) == 0)
        continue;
    wakeup->is_notified = false;
    pthread_mutex_unlock(&wakeup->mutex);
}
