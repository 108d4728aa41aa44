// A pool of borrowed threads that help the caller with one short job at a time.
#pragma once

#include "life/lender.h"

typedef struct ThreadPool ThreadPool;

// Called with 0 on the caller's thread, and with a number of its own on each thread that helps. A
// thread that comes late is not waited for, so any one call must be able to do the whole job.
typedef void ThreadPoolJob(void *context, int worker);

// It has no threads yet.
ThreadPool *thread_pool_create(void);
// Sends the threads back, without waiting for them. Takes NULL too.
void thread_pool_destroy(ThreadPool *pool);

// Borrows threads until there are `workers`, or the lender has no more.
void thread_pool_grow(ThreadPool *pool, const ThreadLender *lender, int workers);
// The threads that were lent, and the caller's.
int thread_pool_size(const ThreadPool *pool);

// Returns once every call of `job` has. Idle threads spin for about 0.1 ms, and then sleep.
void thread_pool_run(ThreadPool *pool, ThreadPoolJob *job, void *context);
