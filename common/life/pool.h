// A pool of borrowed threads that help the caller with one short job at a time.
#pragma once

#include "life/lender.h"

typedef struct Pool Pool;

// Called with 0 on the caller's thread, and with a number of its own on each thread that helps. A
// thread that comes late is not waited for, so any one call must be able to do the whole job.
typedef void PoolJob(void *context, int worker);

// It has no threads yet.
Pool *pool_create(void);
// Sends the threads back, without waiting for them. Takes NULL too.
void pool_destroy(Pool *pool);

// Borrows threads until there are `workers`, or the lender has no more.
void pool_grow(Pool *pool, const ThreadLender *lender, int workers);
// The threads that were lent, and the caller's.
int pool_size(const Pool *pool);

// Returns once every call of `job` has. Idle threads spin for about 0.1 ms, and then sleep.
void pool_run(Pool *pool, PoolJob *job, void *context);
