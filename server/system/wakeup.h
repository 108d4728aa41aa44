// Waking a thread that waits for work.
#pragma once

#include "system/clock.h"

#include <stdbool.h>

// Whom to tell that there is work. Any thread may call it, and {0} tells nobody.
typedef struct Notify {
    void (*call)(void *context);
    void *context;
} Notify;

static inline void notify_call(Notify notify) {
    if (notify.call)
        notify.call(notify.context);
}

// What one thread sleeps on. Notifications that come while it is awake count as one.
typedef struct Wakeup Wakeup;

Wakeup *wakeup_create(void);
void wakeup_destroy(Wakeup *wakeup);
Notify wakeup_notify(Wakeup *wakeup);
// Sleeps until it is notified, or for that long, which may be NEVER_NS.
void wakeup_wait(Wakeup *wakeup, int64_t duration_ns);
