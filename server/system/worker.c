// A worker's two queues and its actor.
#include "system/worker.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>

typedef STAILQ_HEAD(JobList, Job) JobList;

struct Worker {
    Notify done;
    Actor *actor;
    pthread_mutex_t mutex; // for the lists
    JobList waiting, finished;
};

static int64_t take_turn(void *worker) {
    return worker_run_one(worker) ? AT_ONCE_NS : NEVER_NS;
}

Worker *worker_create(Notify done) {
    Worker *worker = memory_alloc(sizeof *worker);
    worker->done = done;
    worker->actor = actor_create(take_turn, worker);
    pthread_mutex_init(&worker->mutex, NULL);
    worker_clear(worker);
    return worker;
}

void worker_destroy(Worker *worker) {
    pthread_mutex_destroy(&worker->mutex);
    actor_destroy(worker->actor);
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
    notify_call(actor_notify(worker->actor));
}

void worker_clear(Worker *worker) {
    STAILQ_INIT(&worker->waiting);
    STAILQ_INIT(&worker->finished);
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

void worker_start(Worker *worker, Executor *executor, Priority priority) {
    actor_start(worker->actor, executor, priority);
}

void worker_stop(Worker *worker) {
    actor_stop(worker->actor);
}

int64_t worker_spent_ns(const Worker *worker) {
    return actor_spent_ns(worker->actor);
}
