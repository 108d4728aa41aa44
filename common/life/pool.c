// A pool of threads that help the caller with one short job at a time.
//
// `round` is odd while a job is open. A thread counts itself in `inside` and then checks the round;
// the caller closes the round and then checks `inside`. So one of them always sees the other.
#include "life/pool.h"

#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum {
    // Long enough to bridge the gap between two generations, which is shorter than a wake-up.
    SPIN_LIMIT = 2000
};

typedef struct Worker {
    Pool *pool;
    int number;
    pthread_t thread;
} Worker;

struct Pool {
    PoolJob *job;
    void *context;
    _Atomic uint64_t round;
    atomic_int inside;
    atomic_int sleepers;
    atomic_bool ending;
    pthread_mutex_t mutex;
    pthread_cond_t opened;
    int thread_count;
    Worker workers[];
};

static void relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

// Returns the first round that it sees after `last`.
static uint64_t await_round(Pool *pool, uint64_t last) {
    for (int spins = 0; spins < SPIN_LIMIT && pool->round == last; spins++)
        relax();
    if (pool->round == last) {
        pthread_mutex_lock(&pool->mutex);
        pool->sleepers++;
        while (pool->round == last)
            pthread_cond_wait(&pool->opened, &pool->mutex);
        pool->sleepers--;
        pthread_mutex_unlock(&pool->mutex);
    }
    return pool->round;
}

static void *work(void *argument) {
    const Worker *worker = argument;
    Pool *pool = worker->pool;
    for (uint64_t round = 0; !pool->ending;) {
        round = await_round(pool, round);
        if (round % 2 == 0)
            continue;
        pool->inside++;
        if (pool->round == round)
            pool->job(pool->context, worker->number);
        pool->inside--;
    }
    return NULL;
}

static void wake_sleepers(Pool *pool) {
    if (!pool->sleepers)
        return;
    pthread_mutex_lock(&pool->mutex);
    pthread_cond_broadcast(&pool->opened);
    pthread_mutex_unlock(&pool->mutex);
}

Pool *pool_create(int workers) {
    Pool *pool = memory_alloc(sizeof *pool + (size_t)workers * sizeof(Worker));
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_cond_init(&pool->opened, NULL);

    // Signals are for the program's own threads.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (; pool->thread_count < workers - 1; pool->thread_count++) {
        Worker *worker = &pool->workers[pool->thread_count];
        *worker = (Worker){.pool = pool, .number = pool->thread_count + 1};
        if (pthread_create(&worker->thread, NULL, work, worker) != 0)
            break;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return pool;
}

void pool_destroy(Pool *pool) {
    if (!pool)
        return;
    pool->ending = true;
    pool->round += 2;
    wake_sleepers(pool);
    for (int i = 0; i < pool->thread_count; i++)
        pthread_join(pool->workers[i].thread, NULL);
    pthread_cond_destroy(&pool->opened);
    pthread_mutex_destroy(&pool->mutex);
    free(pool);
}

void pool_run(Pool *pool, PoolJob *job, void *context) {
    pool->job = job;
    pool->context = context;
    pool->round++;
    wake_sleepers(pool);
    job(context, 0);
    pool->round++;
    for (int spins = 0; pool->inside; spins += spins < SPIN_LIMIT) {
        if (spins < SPIN_LIMIT)
            relax();
        else
            sched_yield();
    }
}
