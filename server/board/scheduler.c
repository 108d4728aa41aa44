// Tasks, their resources and the workers that they run on.
#include "board/scheduler.h"

#include "base/memory.h"
#include "board/billing.h"
#include "board/events.h"
#include "system/limits.h"
#include "system/worker.h"

#include <stdlib.h>
#include <string.h>

// Until a task has taken this long, nothing passes it, so that a short one is like any other
// change. A new game or a save gets longer, since the protocol warns only that a step or a replay
// may be passed.
#define SOON_LONG_NS (100 * MILLISECOND_NS)
#define LONG_TASK_NS SECOND_NS
// These two bound the work if the clock stands still.
#define SOON_LONG_TURNS 32
#define MAX_STAGES_PER_TURN 4

#define PROGRESS_INTERVAL_NS (250 * MILLISECOND_NS)

struct Task {
    Job job; // first, so that the job is the task
    TAILQ_ENTRY(Task) link;
    Scheduler *scheduler;
    Command *command;
    Error error; // if it has no command
    void (*release)(void *state);
    void *state;

    Next next; // the worker's, while it is on one
    Next on_failure;
    bool is_on_worker, is_cancellable, is_long, is_metered, is_aside;
    Thread worker; // that it was last sent to
    Resources holds;
    Resources worker_holds; // for its stage there

    int64_t began_ns, reported_ns, spent_ns;
    int64_t turns;
};

struct Scheduler {
    const Parts *parts;
    TAILQ_HEAD(TaskList, Task) tasks; // oldest first
    Worker *workers[THREAD_COUNT];
    bool has_threads;
    int64_t version;
};

// NOLINTBEGIN(bugprone-macro-parentheses): `task` is the name being declared
#define FOR_EACH_TASK(scheduler, task)                                                             \
    for (Task *task = TAILQ_FIRST(&(scheduler)->tasks); task; task = TAILQ_NEXT(task, link))
// NOLINTEND(bugprone-macro-parentheses)

Scheduler *scheduler_create(const Parts *parts, Notify wake) {
    Scheduler *scheduler = memory_alloc(sizeof *scheduler);
    scheduler->parts = parts;
    TAILQ_INIT(&scheduler->tasks);
    for (Thread on = ON_STORE_WORKER; on < THREAD_COUNT; on++)
        scheduler->workers[on] = worker_create(wake);
    return scheduler;
}

void scheduler_destroy(Scheduler *scheduler) {
    for (Thread on = ON_STORE_WORKER; on < THREAD_COUNT; on++)
        worker_destroy(scheduler->workers[on]);
    free(scheduler);
}

void scheduler_start_threads(Scheduler *scheduler, const BoardThreads *threads, Priority priority) {
    scheduler->has_threads = true;
    worker_start(scheduler->workers[ON_STORE_WORKER], threads->stores, priority);
    worker_start(scheduler->workers[ON_ADMIN_WORKER], threads->admin_patterns, PRIORITY_USUAL);
    worker_start(scheduler->workers[ON_GUEST_WORKER], threads->guest_patterns, priority);
    worker_start(scheduler->workers[ON_ANALYSIS_WORKER], threads->analyses, PRIORITY_USUAL);
}

void scheduler_stop_threads(Scheduler *scheduler) {
    FOR_EACH_TASK(scheduler, task)
    if (task->is_aside)
        task->command->is_abandoned = true;
    for (Thread on = ON_STORE_WORKER; on < THREAD_COUNT; on++)
        worker_stop(scheduler->workers[on]);
    scheduler->has_threads = false;
}

int64_t scheduler_spent_ns(const Scheduler *scheduler) {
    int64_t spent_ns = 0;
    for (Thread on = ON_STORE_WORKER; on < THREAD_COUNT; on++)
        spent_ns += worker_spent_ns(scheduler->workers[on]);
    return spent_ns;
}

// Resources

static bool is_free_for(const Scheduler *scheduler, const Task *asker, Resources resources) {
    FOR_EACH_TASK(scheduler, task)
    if (task != asker && (task->holds | task->worker_holds) & resources)
        return false;
    return true;
}

bool scheduler_is_free(const Scheduler *scheduler, Resources resources) {
    return is_free_for(scheduler, NULL, resources);
}

bool scheduler_is_unwanted(const Scheduler *scheduler, Resources resources) {
    FOR_EACH_TASK(scheduler, task)
    if (!task->is_on_worker && task->next.needs & resources)
        return false;
    return scheduler_is_free(scheduler, resources);
}

bool scheduler_is_held_long(const Scheduler *scheduler, Resources resources) {
    FOR_EACH_TASK(scheduler, task)
    if (task->is_long && task->holds & resources)
        return true;
    return false;
}

int64_t scheduler_version(const Scheduler *scheduler) {
    return scheduler->version;
}

// A task's life

// A worker goes on by itself for as long as the stages ask for nothing new.
static bool run_on_worker(Job *job) {
    Task *task = (Task *)job;
    Next stage = task->next;
    task->next = stage.stage(task, stage.state);
    return task->next.on == stage.on && task->next.needs == stage.needs;
}

Outcome scheduler_start(Scheduler *scheduler, Command *command, Resources holds, Next first,
                        void (*release)(void *state)) {
    Task *task = memory_alloc(sizeof *task);
    *task = (Task){
        .job.run = run_on_worker,
        .scheduler = scheduler,
        .command = command,
        .release = release,
        .state = first.state,
        .next = first,
        .holds = holds,
    };
    task->began_ns = task->reported_ns = parts_now_ns(scheduler->parts);
    TAILQ_INSERT_TAIL(&scheduler->tasks, task, link);
    return OUTCOME_RUNNING;
}

Outcome scheduler_start_metered(Scheduler *scheduler, Command *command, Resources holds, Next first,
                                void (*release)(void *state), void *state) {
    scheduler_start(scheduler, command, holds, first, release);
    Task *task = TAILQ_LAST(&scheduler->tasks, TaskList);
    task->state = state;
    task->is_metered = true;
    return OUTCOME_RUNNING;
}

Outcome scheduler_start_aside(Scheduler *scheduler, Command *command, Next first,
                              void (*release)(void *state)) {
    scheduler_start(scheduler, command, 0, first, release);
    TAILQ_LAST(&scheduler->tasks, TaskList)->is_aside = true;
    return OUTCOME_RUNNING;
}

bool scheduler_is_aside(const Scheduler *scheduler, const Command *command) {
    FOR_EACH_TASK(scheduler, task)
    if (task->command == command)
        return task->is_aside;
    return false;
}

AsideCount scheduler_count_aside(const Scheduler *scheduler, const Command *command) {
    AsideCount count = {0};
    FOR_EACH_TASK(scheduler, task) {
        if (!task->is_aside || task->command->request.type != command->request.type)
            continue;
        count.of_connection += task->command->connection == command->connection;
        if (task->worker == ON_ANALYSIS_WORKER)
            continue;
        count.all++;
        count.of_address +=
            address_same_group(task->command->player.address, command->player.address);
    }
    return count;
}

void scheduler_preempt(Scheduler *scheduler, RequestType type) {
    FOR_EACH_TASK(scheduler, task)
    if (task->command && task->command->request.type == type)
        task->command->is_preempted = true;
    scheduler->version++;
}

static void end(Task *task) {
    Scheduler *scheduler = task->scheduler;
    if (task->release)
        task->release(task->state);
    Command *command = task->command;
    if (task->is_metered)
        billing_charge_reading(scheduler->parts->billing, command, READING_PER_REQUEST,
                               task->spent_ns);
    if (command && command->outcome == OUTCOME_RUNNING)
        command->outcome = OUTCOME_DONE;
    if (command && command->outcome != OUTCOME_AGAIN)
        game_stamp(scheduler->parts->game, &command->result);
    TAILQ_REMOVE(&scheduler->tasks, task, link);
    scheduler->version++;
    free(task);
}

static void cancel_if_interrupted(Task *task) {
    if (!task->is_cancellable || !task_is_interrupted(task))
        return;
    task->is_cancellable = false;
    error_format(task_error(task), ERROR_CANCELLED,
                 "a stop interrupted the %s, and nothing has changed",
                 request_name(task->command->request.type));
    task->next = task_failed(task);
}

// Whether it waits for nothing but perhaps the clock.
static bool is_ready(const Task *task) {
    return (!task->next.until || task->next.until(task->next.state)) &&
           is_free_for(task->scheduler, task, task->next.needs);
}

static bool can_go(const Task *task) {
    return task->next.stage && is_ready(task) &&
           (!task->next.not_before_ns ||
            task->next.not_before_ns <= parts_now_ns(task->scheduler->parts));
}

static void run_on_board(Task *task) {
    int64_t began_ns = parts_now_ns(task->scheduler->parts);
    task->next = task->next.stage(task, task->next.state);
    task->spent_ns += parts_now_ns(task->scheduler->parts) - began_ns;
}

static void send_to_worker(Task *task) {
    task->is_on_worker = true;
    task->worker = task->next.on;
    task->scheduler->version += task->worker == ON_ANALYSIS_WORKER; // it now counts for less
    task->worker_holds = task->next.needs;
    worker_add(task->scheduler->workers[task->next.on], &task->job);
}

// The stage that follows runs before anything else can have the resources, so that it finds all as
// the worker left it.
static void take_from_worker(Task *task) {
    task->is_on_worker = false;
    task->scheduler->version += task->worker_holds != 0;
    task->worker_holds = 0;
    if (task->next.on == ON_BOARD && can_go(task))
        run_on_board(task);
    if (!task->next.stage)
        end(task);
}

void scheduler_collect(Scheduler *scheduler) {
    for (Thread on = ON_STORE_WORKER; on < THREAD_COUNT; on++) {
        if (!scheduler->has_threads)
            worker_run_one(scheduler->workers[on]);
        for (Job *job; (job = worker_take_finished(scheduler->workers[on]));)
            take_from_worker((Task *)job);
    }
}

// Runs stages until one repeats, which is how a long one takes a slice in each turn.
static void run_slice(Task *task, int64_t until_ns) {
    for (int count = 0; count < MAX_STAGES_PER_TURN; count++) {
        cancel_if_interrupted(task);
        if (!can_go(task))
            return;
        if (task->next.on != ON_BOARD) {
            send_to_worker(task);
            return;
        }
        Stage *stage = task->next.stage;
        run_on_board(task);
        if (task->next.stage == stage || parts_now_ns(task->scheduler->parts) >= until_ns)
            return;
    }
}

// Returns when it will be long, if it is not yet.
static int64_t review_length(Task *task, int64_t now_ns) {
    if (task->is_long || !task->command || !(task->holds & (RESOURCE_CHANGES | RESOURCE_PAST)))
        return NEVER_NS;
    bool is_soon_long =
        request_has(&task->command->request, STOPPABLE) || !(task->holds & RESOURCE_CHANGES);
    int64_t long_ns = task->began_ns + (is_soon_long ? SOON_LONG_NS : LONG_TASK_NS);
    task->is_long = now_ns >= long_ns || (is_soon_long && task->turns++ >= SOON_LONG_TURNS);
    task->scheduler->version += task->is_long;
    return long_ns;
}

// Returns when it next wants a turn. A task that waits for a resource or a worker needs none.
static int64_t work_on(Task *task) {
    int64_t now_ns = parts_now_ns(task->scheduler->parts);
    int64_t long_ns = review_length(task, now_ns);
    if (!task->is_on_worker)
        run_slice(task, now_ns + SLICE_NS);
    if (task->is_on_worker)
        return task->scheduler->has_threads ? long_ns : AT_ONCE_NS;
    if (!task->next.stage) {
        end(task);
        return AT_ONCE_NS;
    }
    return is_ready(task) ? number_min(task->next.not_before_ns, long_ns) : long_ns;
}

int64_t scheduler_work(Scheduler *scheduler) {
    int64_t version = scheduler->version;
    int64_t due_ns = NEVER_NS;
    for (Task *task = TAILQ_FIRST(&scheduler->tasks), *after; task; task = after) {
        after = TAILQ_NEXT(task, link);
        due_ns = number_min(due_ns, work_on(task));
    }
    return scheduler->version == version ? due_ns : AT_ONCE_NS;
}

void scheduler_cancel_all(Scheduler *scheduler) {
    while (worker_run_one(scheduler->workers[ON_STORE_WORKER]))
        continue;
    for (Thread on = ON_STORE_WORKER; on < THREAD_COUNT; on++)
        worker_clear(scheduler->workers[on]);
    Task *writer = NULL;
    for (Task *task = TAILQ_FIRST(&scheduler->tasks), *after; task; task = after) {
        after = TAILQ_NEXT(task, link);
        if ((task->holds | task->worker_holds) & RESOURCE_STORE)
            writer = task;
        else
            end(task);
    }
    if (!writer)
        return;
    // The board must come to agree with what has been written.
    for (Resources held = RESOURCE_STORE; held && writer->next.stage;
         held = writer->holds & RESOURCE_STORE)
        run_on_board(writer);
    end(writer);
}

// For stages

Command *task_command(const Task *task) {
    return task->command;
}

Error *task_error(Task *task) {
    return task->command ? &task->command->result.error : &task->error;
}

Next task_failed(const Task *task) {
    return task->on_failure;
}

void task_on_failure(Task *task, Next next) {
    task->on_failure = next;
}

void task_set_cancellable(Task *task, bool cancellable) {
    task->is_cancellable = cancellable;
}

bool task_is_interrupted(const Task *task) {
    return task->command->is_interrupted && request_has(&task->command->request, STOPPABLE);
}

void task_hold(Task *task, Resources resources) {
    task->holds |= resources;
}

void task_release(Task *task, Resources resources) {
    task->scheduler->version += (task->holds & resources) != 0;
    task->holds &= ~resources;
}

void task_report(Task *task, int64_t done, int64_t total) {
    const Parts *parts = task->scheduler->parts;
    const Command *command = task->command;
    const char *id = command->request.id;
    int64_t now_ns = parts_now_ns(parts);
    if (!id || now_ns - task->reported_ns < PROGRESS_INTERVAL_NS)
        return;
    task->reported_ns = now_ns;
    events_send(parts->events, (Event){.kind = EVENT_PROGRESS,
                                       .progress = {command->connection,
                                                    memory_copy(id, strlen(id)), done, total}});
}
