// An executor: a few threads that give turns to any number of actors, by deadline and with a fair
// share of processor time. It runs on the system's clock.
//
// An actor that has used little time of late gets its turn as soon as it is due. The others are
// busy: they share a set number of threads, and the one that has had least goes first. A turn may
// block or run long, since a spare thread then stands in for its own.
#pragma once

#include "system/wakeup.h"

typedef struct Executor Executor;
typedef struct Actor Actor;

typedef struct ExecutorConfig {
    const char *name;  // of its threads
    int threads;       // that compute at once
    int busy_threads;  // how many of them busy actors may have
    int spare_threads; // if there are any, the last is kept for the foremost actors
} ExecutorConfig;

// Threads are started as they are needed.
Executor *executor_create(ExecutorConfig config);
// Its actors have been stopped by now. Takes NULL too.
void executor_destroy(Executor *executor);

// For a foremost actor's turn: has a thread that is not computing run the task, or returns false.
// It fits ThreadLender.
bool executor_lend(void *executor, void (*task)(void *argument), void *argument);

// Returns when the next turn is due, or NEVER_NS. An actor has one turn at a time.
typedef int64_t ActorTurn(void *context);

Actor *actor_create(ActorTurn *turn, void *context);
// It has been stopped by now, if it was started.
void actor_destroy(Actor *actor);

typedef enum Priority {
    PRIORITY_USUAL,
    // However many of these are busy, they leave half of the time to the usual ones that are.
    PRIORITY_LOW,
    PRIORITY_FOREMOST, // it is never busy, and goes before all others
} Priority;

// Its first turn is due at once.
void actor_start(Actor *actor, Executor *executor, Priority priority);
// Waits for the end of the turn in hand, if there is one. No other follows.
void actor_stop(Actor *actor);

// Makes a turn due, unless the actor is stopped.
Notify actor_notify(Actor *actor);
// The processor time of its turns so far. Any thread may ask.
int64_t actor_spent_ns(const Actor *actor);
