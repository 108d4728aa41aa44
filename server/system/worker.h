// A worker: runs jobs in turn, on a thread of its own or else when asked.
#pragma once

#include "system/wakeup.h"

#include <pthread.h>
#include <sys/queue.h>

typedef struct Worker Worker;

// Whoever adds a job keeps it alive, and leaves what it uses alone, until they have it back.
typedef struct Job {
    STAILQ_ENTRY(Job) link;
    bool (*run)(struct Job *job); // returns true to run again, behind the jobs that wait
} Job;

// `done` is called whenever a job has finished.
Worker *worker_create(Notify done);
// It has no thread by now. Jobs that are left are forgotten.
void worker_destroy(Worker *worker);

void worker_start_thread(Worker *worker, const char *name);
// Waits for the job in hand, and leaves the others queued.
void worker_stop_thread(Worker *worker);

void worker_add(Worker *worker, Job *job);
// Runs the next job on the caller's thread. False if there is none.
bool worker_run_one(Worker *worker);
// The job that finished first, or NULL.
Job *worker_take_finished(Worker *worker);

// Starts a thread that takes no signals, or ends the process.
pthread_t thread_start(const char *name, void *(*run)(void *context), void *context);
