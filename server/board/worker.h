// A worker: runs jobs for the board in turn, on a thread of its own or else when asked.
#pragma once

#include "board/mailbox.h"
#include "store/store.h"

#include <pthread.h>

// Whoever makes a job keeps it alive, and leaves what it uses alone, until it has come back.
struct Job {
    Job *next;
    bool (*run)(Job *job);                  // on the worker's thread
    void (*finish)(Board *board, Job *job); // on the board's, afterwards; may be NULL
    void *context;
    Store *store; // if it is lent to this job

    bool succeeded;
    Error error; // if not
    int64_t spent_ns;
};

typedef struct Worker Worker;

// Jobs that have run go to the mailbox.
Worker *worker_create(Mailbox *mailbox, Clock clock);
// It has no thread and no jobs by now.
void worker_destroy(Worker *worker);

void worker_start_thread(Worker *worker, const char *name);
// Waits for the job in hand, and leaves the others queued.
void worker_stop_thread(Worker *worker);

void worker_add(Worker *worker, Job *job);
// Runs the next job, if there is one, on the caller's thread.
void worker_run_one(Worker *worker);

// Starts a thread that takes no signals, or ends the process.
pthread_t thread_start(const char *name, void *(*run)(void *context), void *context);
