// How a world borrows threads from its owner for the length of one step.
#pragma once

#include <stdbool.h>

typedef void LentTask(void *argument);

typedef struct ThreadLender {
    // Has an idle thread call `task(argument)`, or returns false if there is none. It must not wait
    // for the task, or run it on the calling thread. A task that was accepted must be run once,
    // however late: nothing waits for it to begin, and it may outlive the world. It returns as soon
    // as the step that asked for it has.
    bool (*lend)(void *context, LentTask *task, void *argument);
    void *context;
} ThreadLender;

// Starts a new thread for each task, for a program that has no pool.
ThreadLender lender_of_new_threads(void);
