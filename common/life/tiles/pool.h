// A pool of threads that help the caller with one short job at a time.
#pragma once

typedef struct Pool Pool;

// Called with 0 on the caller's thread, and with a number of its own on each thread that helps. A
// thread that comes late is not waited for, so any one call must be able to do the whole job.
typedef void PoolJob(void *context, int worker);

// `workers` counts the caller. If the system refuses threads, the pool makes do with fewer.
Pool *pool_create(int workers);
// Takes NULL too.
void pool_destroy(Pool *pool);

// Returns once every call of `job` has. Idle threads spin for about 0.1 ms, and then sleep.
void pool_run(Pool *pool, PoolJob *job, void *context);
