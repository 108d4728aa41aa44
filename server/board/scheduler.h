// The scheduler runs all of a board's long work, as tasks.
//
// A task is a chain of stages. Each stage does a slice of work and returns the next, saying which
// thread that runs on and which resources it needs. A stage runs only when no other task holds any
// of those, so nothing else ever tests for what it waits for.
#pragma once

#include "board/config.h"
#include "board/parts.h"

typedef struct Scheduler Scheduler;
typedef struct Task Task;

typedef enum Resources {
    RESOURCE_STORE = 1 << 0, // needed to use the store
    RESOURCE_WORLD = 1 << 1, // needed to change the world; held to keep it still while it is copied
    RESOURCE_PRESENT = 1 << 2, // needed to read the world; held while there is none
    RESOURCE_CHANGES = 1 << 3, // needed by every request that changes the board
    RESOURCE_TICK = 1 << 4,    // needed by the tick
    RESOURCE_IMAGES = 1 << 5,  // needed to make an image, or to remove those that nothing refers to
    RESOURCE_EXPORT = 1 << 6,  // one export at a time bounds their memory
    RESOURCE_SEARCH = 1 << 7,  // and one search of the journal, their time
    RESOURCE_PAST = 1 << 8,    // held to replay the past, or to change its lines or tidy them
    RESOURCE_TIMELAPSE = 1 << 9, // one at a time bounds their memory
} Resources;

typedef enum Thread {
    ON_BOARD,
    ON_STORE_WORKER,
    ON_ADMIN_WORKER,
    ON_GUEST_WORKER,
    ON_ANALYSIS_WORKER,
    THREAD_COUNT,
} Thread;

// The worker that reads, writes and paints cells for the command's sender.
static inline Thread thread_for_patterns(const Command *command) {
    return command->role == ROLE_ADMIN ? ON_ADMIN_WORKER : ON_GUEST_WORKER;
}

typedef struct Next Next;

// On a worker, it may touch only its state, the task's command and error, and the resources that it
// needs.
typedef Next Stage(Task *task, void *state);

struct Next {
    Stage *stage; // NULL ends the task
    void *state;
    Resources needs; // a stage on a worker also holds them while it is there
    Thread on;
    int64_t not_before_ns;
    bool (*until)(const void *state); // it waits for this, which is asked in every turn
};

// A stage and its state, and then any of the other fields by name.
#define NEXT(...) ((Next){.stage = __VA_ARGS__})
#define TASK_DONE ((Next){0})

// `wake` is called when a worker has finished a stage.
Scheduler *scheduler_create(const Parts *parts, Notify wake);
// It has no threads and no tasks by now.
void scheduler_destroy(Scheduler *scheduler);

// Without threads, the workers' stages run within scheduler_collect().
void scheduler_start_threads(Scheduler *scheduler, const BoardThreads *threads, Priority priority);
void scheduler_stop_threads(Scheduler *scheduler);
// The processor time that the workers have taken on those threads.
int64_t scheduler_spent_ns(const Scheduler *scheduler);

// Begins a task, whose first stage runs in scheduler_work(). `command` may be NULL. `release` is
// called with the first stage's state when the task ends, however it does. The command is then
// OUTCOME_DONE, unless the task has said otherwise. Returns OUTCOME_RUNNING.
Outcome scheduler_start(Scheduler *scheduler, Command *command, Resources holds, Next first,
                        void (*release)(void *state));

// The same, but `release` is called with `state`, and the time of the stages on the board's thread
// is charged to the command's sender as reading.
Outcome scheduler_start_metered(Scheduler *scheduler, Command *command, Resources holds, Next first,
                                void (*release)(void *state), void *state);

// The same for a task that holds nothing, and that its connection's later requests need not wait
// for.
Outcome scheduler_start_aside(Scheduler *scheduler, Command *command, Next first,
                              void (*release)(void *state));
bool scheduler_is_aside(const Scheduler *scheduler, const Command *command);

typedef struct AsideCount {
    int all, of_address, of_connection;
} AsideCount;

// Counts such tasks, of those whose request has the same type as the command's. One on the
// analysis worker counts only for its connection.
AsideCount scheduler_count_aside(const Scheduler *scheduler, const Command *command);

// Marks the commands of that type whose tasks are under way. Their stages decide what follows.
void scheduler_preempt(Scheduler *scheduler, RequestType type);

// Takes the workers' finished stages back, and runs the stage that follows each.
void scheduler_collect(Scheduler *scheduler);
// Gives each task a slice, and returns when it next has work.
int64_t scheduler_work(Scheduler *scheduler);
// Lets a write that has begun finish, and ends every task. There are no threads by now.
void scheduler_cancel_all(Scheduler *scheduler);

// Whether no task holds any of the resources.
bool scheduler_is_free(const Scheduler *scheduler, Resources resources);
// Whether no task waits for any of them either.
bool scheduler_is_unwanted(const Scheduler *scheduler, Resources resources);
// Whether a request that changes the board or replays its past holds any of them, and has taken so
// long that others may pass those that wait for it.
bool scheduler_is_held_long(const Scheduler *scheduler, Resources resources);
// It rises whenever something that had to wait may no longer have to.
int64_t scheduler_version(const Scheduler *scheduler);

// For stages.

Command *task_command(const Task *task);
// That of its command's result, if it has a command.
Error *task_error(Task *task);
// Where to go, with the error set: the task's end, unless task_on_failure() says otherwise.
Next task_failed(const Task *task);

// For stages on the board's thread.

void task_on_failure(Task *task, Next next);
// While it is cancellable, a `stop` makes it fail with ERROR_CANCELLED between two stages.
void task_set_cancellable(Task *task, bool cancellable);
// Whether its command is STOPPABLE, and a `stop` has come since.
bool task_is_interrupted(const Task *task);
void task_hold(Task *task, Resources resources);
void task_release(Task *task, Resources resources);
// Tells the command's sender, a few times a second.
void task_report(Task *task, int64_t done, int64_t total);
