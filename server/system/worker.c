// A worker's two queues and its thread.
#include "system/worker.h"

#include "base/memory.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef STAILQ_HEAD(JobList, Job) JobList;

struct Worker {
    Notify done;
    Wakeup *wakeup;
    pthread_t thread;
    atomic_bool has_thread;
    pthread_mutex_t mutex; // for the lists
    JobList waiting, finished;
};

pthread_t thread_start(const char *name, void *(*run)(void *context), void *context) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    int failure = pthread_create(&thread, NULL, run, context);
    if (failure) {
        fprintf(stderr, "lifeboard: cannot start a thread: %s\n", strerror(failure));
        abort();
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_setname_np(thread, name);
    return thread;
}

Worker *worker_create(Notify done) {
    Worker *worker = memory_alloc(sizeof *worker);
    worker->done = done;
    worker->wakeup = wakeup_create();
    pthread_mutex_init(&worker->mutex, NULL);
    STAILQ_INIT(&worker->waiting);
    STAILQ_INIT(&worker->finished);
    return worker;
}

void worker_destroy(Worker *worker) {
    pthread_mutex_destroy(&worker->mutex);
    wakeup_destroy(worker->wakeup);
    free(worker);
}

static void push(Worker *worker, JobList *list, Job *job) {
    pthread_mutex_lock(&worker->mutex);
    STAILQ_INSERT_TAIL(list, job, link);
    pthread_mutex_unlock(&worker->mutex);
}

static Job *pop(Worker *worker, JobList *list) {
    pthread_mutex_lock(&worker->mutex);
    Job *job = STAILQ_FIRST(list);
    if (job)
        STAILQ_REMOVE_HEAD(list, link);
    pthread_mutex_unlock(&worker->mutex);
    return job;
}

void worker_add(Worker *worker, Job *job) {
    push(worker, &worker->waiting, job);
    notify_call(wakeup_notify(worker->wakeup));
}

bool worker_run_one(Worker *worker) {
    Job *job = pop(worker, &worker->waiting);
    if (!job)
        return false;
    if (job->run(job)) {
        push(worker, &worker->waiting, job);
    } else {
        push(worker, &worker->finished, job);
        notify_call(worker->done);
    }
    return true;
}

Job *worker_take_finished(Worker *worker) {
    return pop(worker, &worker->finished);
}

static void *run_thread(void *context) {
    Worker *worker = context;
    while (worker->has_thread)
        if (!worker_run_one(worker))
            wakeup_wait(worker->wakeup, NEVER_NS);
    return NULL;
}

void worker_start_thread(Worker *worker, const char *name) {
    worker->has_thread = true;
    worker->thread = thread_start(name, run_thread, worker);
}

void worker_stop_thread(Worker *worker) {
    worker->has_thread = false;
    notify_call(wakeup_notify(worker->wakeup));
    pthread_join(worker->thread, NULL);
}
