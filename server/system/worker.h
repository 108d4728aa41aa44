// A worker: runs jobs in turn, on an executor's threads or else when asked.
#pragma once

#include "system/executor.h"

#include <sys/queue.h>

typedef struct Worker Worker;

// Whoever adds a job keeps it alive, and leaves what it uses alone, until they have it back.
typedef struct Job {
    STAILQ_ENTRY(Job) link;
    bool (*run)(struct Job *job); // returns true to run again, behind the jobs that wait
} Job;

// `done` is called whenever a job has finished.
Worker *worker_create(Notify done);
// It is stopped by now. Jobs that are left are forgotten.
void worker_destroy(Worker *worker);

// As actor_start().
void worker_start(Worker *worker, Executor *executor, Priority priority);
// Waits for the job in hand, and leaves the others queued.
void worker_stop(Worker *worker);
// The processor time that its jobs have taken on the executor.
int64_t worker_spent_ns(const Worker *worker);

void worker_add(Worker *worker, Job *job);
// Forgets its jobs, whether they wait or have finished. It is stopped by now.
void worker_clear(Worker *worker);
// Runs the next job on the caller's thread. False if there is none.
bool worker_run_one(Worker *worker);
// The job that finished first, or NULL.
Job *worker_take_finished(Worker *worker);
