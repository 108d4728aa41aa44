// A pool of threads that help the caller with one short job at a time.
//
// `round` is odd while a job is open. A thread counts itself in `inside` and then checks the round;
// the caller closes the round and then checks `inside`. So one of them always sees the other.
#include "life/tiles/pool.h"

#include "base/memory.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum {
    // Long enough to bridge the gap between two generations, which is shorter than a wake-up.
    SPIN_LIMIT = 2000
};

// Where threads sleep until an atomic changes. Ringing it costs nothing while none does.
typedef struct Bell {
    atomic_int sleepers;
    pthread_mutex_t mutex;
    pthread_cond_t rung;
} Bell;

typedef struct Worker {
    Pool *pool;
    int number;
    pthread_t thread;
} Worker;

struct Pool {
    PoolJob *job;
    void *context;
    _Atomic uint64_t round;
    _Atomic uint64_t inside;
    atomic_bool ending;
    Bell opened;  // `round` has changed
    Bell vacated; // `inside` has fallen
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

// Returns the value once it has changed. It ends by sleeping rather than yielding, since the
// system then gives this core to the thread that is being waited for.
static uint64_t await_change(Bell *bell, _Atomic uint64_t *value, uint64_t last) {
    for (int spins = 0; spins < SPIN_LIMIT && *value == last; spins++)
        relax();
    if (*value == last) {
        pthread_mutex_lock(&bell->mutex);
        bell->sleepers++;
        while (*value == last)
            pthread_cond_wait(&bell->rung, &bell->mutex);
        bell->sleepers--;
        pthread_mutex_unlock(&bell->mutex);
    }
    return *value;
}

static void ring(Bell *bell) {
    if (!bell->sleepers)
        return;
    pthread_mutex_lock(&bell->mutex);
    pthread_cond_broadcast(&bell->rung);
    pthread_mutex_unlock(&bell->mutex);
}

static void bell_init(Bell *bell) {
    pthread_mutex_init(&bell->mutex, NULL);
    pthread_cond_init(&bell->rung, NULL);
}

static void bell_free(Bell *bell) {
    pthread_cond_destroy(&bell->rung);
    pthread_mutex_destroy(&bell->mutex);
}

static void *work(void *argument) {
    const Worker *worker = argument;
    Pool *pool = worker->pool;
    for (uint64_t round = 0; !pool->ending;) {
        round = await_change(&pool->opened, &pool->round, round);
        if (round % 2 == 0)
            continue;
        pool->inside++;
        if (pool->round == round)
            pool->job(pool->context, worker->number);
        pool->inside--;
        ring(&pool->vacated);
    }
    return NULL;
}

Pool *pool_create(int workers) {
    Pool *pool = memory_alloc(sizeof *pool + (size_t)workers * sizeof(Worker));
    bell_init(&pool->opened);
    bell_init(&pool->vacated);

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
    ring(&pool->opened);
    for (int i = 0; i < pool->thread_count; i++)
        pthread_join(pool->workers[i].thread, NULL);
    bell_free(&pool->opened);
    bell_free(&pool->vacated);
    free(pool);
}

void pool_run(Pool *pool, PoolJob *job, void *context) {
    pool->job = job;
    pool->context = context;
    pool->round++;
    ring(&pool->opened);
    job(context, 0);
    pool->round++;
    for (uint64_t inside = pool->inside; inside;)
        inside = await_change(&pool->vacated, &pool->inside, inside);
}
