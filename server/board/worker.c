// A worker's queue and thread.
#include "board/worker.h"

#include "base/memory.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Worker {
    Mailbox *mailbox;
    Clock clock;
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t stirred;
    Job *jobs;
    Job **jobs_end;
    bool has_thread;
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

Worker *worker_create(Mailbox *mailbox, Clock clock) {
    Worker *worker = memory_alloc(sizeof *worker);
    worker->mailbox = mailbox;
    worker->clock = clock;
    worker->jobs_end = &worker->jobs;
    pthread_mutex_init(&worker->mutex, NULL);
    pthread_cond_init(&worker->stirred, NULL);
    return worker;
}

void worker_destroy(Worker *worker) {
    pthread_cond_destroy(&worker->stirred);
    pthread_mutex_destroy(&worker->mutex);
    free(worker);
}

void worker_add(Worker *worker, Job *job) {
    job->next = NULL;
    pthread_mutex_lock(&worker->mutex);
    *worker->jobs_end = job;
    worker->jobs_end = &job->next;
    pthread_cond_signal(&worker->stirred);
    pthread_mutex_unlock(&worker->mutex);
}

void worker_run_one(Worker *worker) {
    pthread_mutex_lock(&worker->mutex);
    Job *job = worker->jobs;
    if (job)
        worker->jobs = job->next;
    if (!worker->jobs)
        worker->jobs_end = &worker->jobs;
    pthread_mutex_unlock(&worker->mutex);
    if (!job)
        return;

    int64_t began_ns = clock_now_ns(&worker->clock);
    job->succeeded = job->run(job);
    job->spent_ns = clock_now_ns(&worker->clock) - began_ns;
    mailbox_return_job(worker->mailbox, job);
}

static bool wait_for_job(Worker *worker) {
    pthread_mutex_lock(&worker->mutex);
    while (worker->has_thread && !worker->jobs)
        pthread_cond_wait(&worker->stirred, &worker->mutex);
    bool wanted = worker->has_thread;
    pthread_mutex_unlock(&worker->mutex);
    return wanted;
}

static void *run_thread(void *context) {
    while (wait_for_job(context))
        worker_run_one(context);
    return NULL;
}

void worker_start_thread(Worker *worker, const char *name) {
    worker->has_thread = true;
    worker->thread = thread_start(name, run_thread, worker);
}

void worker_stop_thread(Worker *worker) {
    pthread_mutex_lock(&worker->mutex);
    worker->has_thread = false;
    pthread_cond_signal(&worker->stirred);
    pthread_mutex_unlock(&worker->mutex);
    pthread_join(worker->thread, NULL);
}
