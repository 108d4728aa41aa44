// A pool of borrowed threads that help the caller with one short job at a time.
//
// `round` is odd while a job is open. A thread counts itself in `inside` and then checks the round;
// the caller closes the round and then checks `inside`. So one of them always sees the other.
//
// A lent thread may begin after the pool was destroyed, so the last to leave frees it.
#include "life/thread_pool.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum {
    // Long enough to bridge the gap between two generations, which is shorter than a wake-up.
    SPIN_LIMIT = 2000
};

// Where threads sleep until an atomic changes. Waking them costs nothing while none does.
typedef struct Condition {
    atomic_int sleepers;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
} Condition;

struct ThreadPool {
    ThreadPoolJob *job;
    void *context;
    _Atomic uint64_t round;
    _Atomic uint64_t inside;
    atomic_bool ending;
    Condition opened;  // `round` has changed
    Condition vacated; // `inside` has fallen
    int lent;          // threads
    atomic_int begun;  // of those
    atomic_int users;  // the caller, and the lent threads that have not left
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
static uint64_t await_change(Condition *condition, _Atomic uint64_t *value, uint64_t last) {
    for (int spins = 0; spins < SPIN_LIMIT && *value == last; spins++)
        relax();
    if (*value == last) {
        pthread_mutex_lock(&condition->mutex);
        condition->sleepers++;
        while (*value == last)
            pthread_cond_wait(&condition->changed, &condition->mutex);
        condition->sleepers--;
        pthread_mutex_unlock(&condition->mutex);
    }
    return *value;
}

static void broadcast(Condition *condition) {
    if (!condition->sleepers)
        return;
    pthread_mutex_lock(&condition->mutex);
    pthread_cond_broadcast(&condition->changed);
    pthread_mutex_unlock(&condition->mutex);
}

static void condition_init(Condition *condition) {
    pthread_mutex_init(&condition->mutex, NULL);
    pthread_cond_init(&condition->changed, NULL);
}

static void condition_free(Condition *condition) {
    pthread_cond_destroy(&condition->changed);
    pthread_mutex_destroy(&condition->mutex);
}

static void leave(ThreadPool *pool) {
    if (--pool->users)
        return;
    condition_free(&pool->opened);
    condition_free(&pool->vacated);
    free(pool);
}

static void work(void *argument) {
    ThreadPool *pool = argument;
    int worker = ++pool->begun;
    for (uint64_t round = 0; !pool->ending;) {
        round = await_change(&pool->opened, &pool->round, round);
        if (round % 2 == 0)
            continue;
        pool->inside++;
        if (pool->round == round)
            pool->job(pool->context, worker);
        pool->inside--;
        broadcast(&pool->vacated);
    }
    leave(pool);
}

ThreadPool *thread_pool_create(void) {
    ThreadPool *pool = memory_alloc(sizeof *pool);
    condition_init(&pool->opened);
    condition_init(&pool->vacated);
    pool->users = 1;
    return pool;
}

void thread_pool_destroy(ThreadPool *pool) {
    if (!pool)
        return;
    pool->ending = true;
    pool->round += 2;
    broadcast(&pool->opened);
    leave(pool);
}

void thread_pool_grow(ThreadPool *pool, const ThreadLender *lender, int workers) {
    for (; thread_pool_size(pool) < workers; pool->lent++) {
        pool->users++;
        if (!lender->lend(lender->context, work, pool)) {
            pool->users--;
            return;
        }
    }
}

int thread_pool_size(const ThreadPool *pool) {
    return pool->lent + 1;
}

void thread_pool_run(ThreadPool *pool, ThreadPoolJob *job, void *context) {
    pool->job = job;
    pool->context = context;
    pool->round++;
    broadcast(&pool->opened);
    job(context, 0);
    pool->round++;
    for (uint64_t inside = pool->inside; inside;)
        inside = await_change(&pool->vacated, &pool->inside, inside);
}
