// An executor's queues and threads. One mutex guards it all, and is not held during a turn.
#include "system/executor.h"

#include "base/memory.h"
#include "base/number.h"
#include "system/heap.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

// A turn that has taken this long is presumed to be blocked, and no longer keeps others waiting.
#define PATIENCE_NS MILLISECOND_NS
// An actor is busy while it has overdrawn its credit, which comes back at its share of the busy
// threads, or at this part of one thread if that is less.
#define MAX_SHARE 0.1
#define LOW_PRIORITY_PART 0.25 // of such a share
#define MAX_CREDIT_NS (10.0 * MILLISECOND_NS)
#define LONGEST_DEBT_NS ((double)SECOND_NS)

typedef enum ActorState {
    ACTOR_STOPPED,
    ACTOR_ASLEEP,
    ACTOR_PROMPT, // due, and not busy
    ACTOR_BUSY,   // due
    ACTOR_RUNNING,
} ActorState;

struct Actor {
    HeapItem item; // first, so that the item is the actor
    TAILQ_ENTRY(Actor) link;
    ActorTurn *turn;
    void *context;
    Executor *_Atomic executor;
    ActorState state;
    Priority priority;
    bool is_notified, is_stopping; // during its turn

    atomic_int_least64_t spent_ns;
    int64_t virtual_ns; // the same, but time that it did not ask for is not saved up
    double credit_ns;
    int64_t credited_ns;
};

typedef struct Loan {
    void (*task)(void *argument);
    void *argument;
} Loan;

typedef struct Runner {
    Executor *executor;
    pthread_t thread;
    Wakeup *wakeup;
    bool is_idle;
    int64_t until_ns; // when an idle one will look for work
    int64_t began_ns; // a prompt turn, or else 0
} Runner;

// The actors of low priority, or the rest.
typedef struct Group {
    size_t actor_count;
    Heap busy;          // by virtual time
    int64_t virtual_ns; // of the last to leave it
} Group;

struct Executor {
    ExecutorConfig config;
    Clock clock;
    pthread_mutex_t mutex;
    pthread_cond_t actor_stopped;
    bool is_ending;

    Group usual, low;
    int64_t low_lead_ns; // how much more it has had, since both have had busy actors waiting
    Heap asleep;         // by deadline
    TAILQ_HEAD(, Actor) prompt;
    Loan *loans; // that have not begun
    int loan_count;

    Runner *runners;
    int runner_count;
    int working, working_busy, working_lent;
};

static void *run(void *context);

static int most_runners(const Executor *executor) {
    return executor->config.threads + executor->config.spare_threads;
}

static Group *group_of(const Actor *actor) {
    Executor *executor = actor->executor;
    return actor->priority == PRIORITY_LOW ? &executor->low : &executor->usual;
}

// What may start, and when

static bool has_thread_for_others(const Executor *executor) {
    return executor->working < most_runners(executor) - (executor->config.spare_threads > 0);
}

static bool may_start_loan(const Executor *executor) {
    return executor->loan_count > 0 &&
           1 + executor->working_busy + executor->working_lent < executor->config.threads;
}

static bool may_start_busy(const Executor *executor) {
    return executor->usual.busy.count + executor->low.busy.count > 0 &&
           executor->working_busy < executor->config.busy_threads &&
           has_thread_for_others(executor);
}

static int64_t prompt_start_ns(const Executor *executor, int64_t now_ns) {
    const Actor *first = TAILQ_FIRST(&executor->prompt);
    if (first && first->priority == PRIORITY_FOREMOST)
        return now_ns;
    if (!first || !has_thread_for_others(executor))
        return NEVER_NS;
    int computing = 0;
    int64_t soonest_ns = NEVER_NS;
    for (int i = 0; i < executor->runner_count; i++) {
        int64_t overdue_ns = executor->runners[i].began_ns + PATIENCE_NS;
        if (overdue_ns > now_ns) {
            computing++;
            soonest_ns = number_min(soonest_ns, overdue_ns);
        }
    }
    return computing < executor->config.threads ? now_ns : soonest_ns;
}

// When an idle thread must look for work, or NEVER_NS if one will have done so by then.
static int64_t next_look_ns(const Executor *executor, int64_t now_ns) {
    int64_t look_ns =
        number_min(prompt_start_ns(executor, now_ns), heap_least_key(&executor->asleep));
    if (look_ns < now_ns || may_start_loan(executor) || may_start_busy(executor))
        look_ns = now_ns;
    for (int i = 0; i < executor->runner_count; i++)
        if (executor->runners[i].is_idle && executor->runners[i].until_ns <= look_ns)
            return NEVER_NS;
    return look_ns;
}

// It takes no signals. If it cannot be started, the process ends.
static void add_runner(Executor *executor) {
    Runner *runner = &executor->runners[executor->runner_count++];
    *runner = (Runner){.executor = executor, .wakeup = wakeup_create(), .is_idle = true};
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(&runner->thread, NULL, run, runner);
    if (failure) {
        fprintf(stderr, "lifeboard: cannot start a thread: %s\n", strerror(failure));
        abort();
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_setname_np(runner->thread, executor->config.name);
}

// Unlocks, having seen to it that a thread will look for work in time. The first idle one is
// chosen, so that few are used and their caches stay warm.
static void delegate_and_unlock(Executor *executor, int64_t now_ns) {
    Notify wake = {0};
    if (next_look_ns(executor, now_ns) != NEVER_NS) {
        int i = 0;
        while (i < executor->runner_count && !executor->runners[i].is_idle)
            i++;
        if (i < executor->runner_count) {
            executor->runners[i].until_ns = AT_ONCE_NS;
            wake = wakeup_notify(executor->runners[i].wakeup);
        } else if (i < most_runners(executor) && !executor->is_ending) {
            add_runner(executor);
        }
    }
    pthread_mutex_unlock(&executor->mutex);
    notify_call(wake);
}

// Shares

static void update_credit(Actor *actor, int64_t spent_ns, int64_t now_ns) {
    const Executor *executor = actor->executor;
    double share = executor->config.busy_threads / (double)group_of(actor)->actor_count;
    if (actor->priority == PRIORITY_LOW)
        share *= LOW_PRIORITY_PART;
    share = share < MAX_SHARE ? share : MAX_SHARE;
    double credit_ns = actor->credit_ns + (double)(now_ns - actor->credited_ns) * share;
    credit_ns = (credit_ns < MAX_CREDIT_NS ? credit_ns : MAX_CREDIT_NS) - (double)spent_ns;
    actor->credit_ns = credit_ns > -share * LONGEST_DEBT_NS ? credit_ns : -share * LONGEST_DEBT_NS;
    actor->credited_ns = now_ns;
}

static void make_due(Executor *executor, Actor *actor, int64_t now_ns) {
    heap_remove(&executor->asleep, &actor->item);
    update_credit(actor, 0, now_ns);
    bool is_foremost = actor->priority == PRIORITY_FOREMOST;
    actor->state = is_foremost || actor->credit_ns >= 0 ? ACTOR_PROMPT : ACTOR_BUSY;
    if (actor->state == ACTOR_BUSY) {
        actor->virtual_ns = number_max(actor->virtual_ns, group_of(actor)->virtual_ns);
        heap_put(&group_of(actor)->busy, &actor->item, actor->virtual_ns);
    } else if (is_foremost) {
        TAILQ_INSERT_HEAD(&executor->prompt, actor, link);
    } else {
        TAILQ_INSERT_TAIL(&executor->prompt, actor, link);
    }
}

static void dequeue(Executor *executor, Actor *actor) {
    if (actor->state == ACTOR_PROMPT)
        TAILQ_REMOVE(&executor->prompt, actor, link);
    else
        heap_remove(actor->state == ACTOR_BUSY ? &group_of(actor)->busy : &executor->asleep,
                    &actor->item);
}

static Actor *choose_busy(Executor *executor) {
    bool is_contested = executor->usual.busy.count > 0 && executor->low.busy.count > 0;
    if (!is_contested)
        executor->low_lead_ns = 0;
    bool is_turn_of_low = executor->usual.busy.count == 0 || executor->low_lead_ns < 0;
    return (Actor *)heap_first(is_turn_of_low ? &executor->low.busy : &executor->usual.busy);
}

// A thread's work. Each of these unlocks the mutex for a time.

static void run_turn(Runner *runner, Actor *actor, int64_t now_ns) {
    Executor *executor = runner->executor;
    bool is_busy = actor->state == ACTOR_BUSY;
    dequeue(executor, actor);
    actor->state = ACTOR_RUNNING;
    actor->is_notified = false;
    if (is_busy)
        group_of(actor)->virtual_ns = actor->virtual_ns;
    else
        runner->began_ns = now_ns;
    executor->working++;
    executor->working_busy += is_busy;
    delegate_and_unlock(executor, now_ns);

    int64_t began_ns = clock_thread_cpu_ns();
    int64_t due_ns = actor->turn(actor->context);
    int64_t spent_ns = clock_thread_cpu_ns() - began_ns;

    pthread_mutex_lock(&executor->mutex);
    runner->began_ns = 0;
    executor->working--;
    executor->working_busy -= is_busy;
    now_ns = clock_now_ns(&executor->clock);
    actor->spent_ns += spent_ns;
    actor->virtual_ns += spent_ns;
    if (is_busy)
        executor->low_lead_ns += actor->priority == PRIORITY_LOW ? spent_ns : -spent_ns;
    update_credit(actor, spent_ns, now_ns);
    actor->state = actor->is_stopping ? ACTOR_STOPPED : ACTOR_ASLEEP;
    if (actor->is_stopping)
        pthread_cond_broadcast(&executor->actor_stopped);
    else if (actor->is_notified || due_ns <= now_ns)
        make_due(executor, actor, now_ns);
    else if (due_ns != NEVER_NS)
        heap_put(&executor->asleep, &actor->item, due_ns);
}

static void run_loan(Executor *executor, int64_t now_ns) {
    Loan loan = executor->loans[--executor->loan_count];
    executor->working++;
    executor->working_lent++;
    delegate_and_unlock(executor, now_ns);
    loan.task(loan.argument);
    pthread_mutex_lock(&executor->mutex);
    executor->working--;
    executor->working_lent--;
}

static void rest(Runner *runner, int64_t now_ns) {
    Executor *executor = runner->executor;
    int64_t until_ns = runner->until_ns = next_look_ns(executor, now_ns);
    runner->is_idle = true;
    pthread_mutex_unlock(&executor->mutex);
    wakeup_wait(runner->wakeup, until_ns - now_ns);
    pthread_mutex_lock(&executor->mutex);
}

static void *run(void *context) {
    Runner *runner = context;
    Executor *executor = runner->executor;
    pthread_mutex_lock(&executor->mutex);
    while (!executor->is_ending || executor->loan_count > 0) {
        runner->is_idle = false;
        int64_t now_ns = clock_now_ns(&executor->clock);
        while (heap_least_key(&executor->asleep) <= now_ns)
            make_due(executor, (Actor *)heap_first(&executor->asleep), now_ns);

        if (prompt_start_ns(executor, now_ns) == now_ns)
            run_turn(runner, TAILQ_FIRST(&executor->prompt), now_ns);
        else if (executor->is_ending || may_start_loan(executor))
            run_loan(executor, now_ns);
        else if (may_start_busy(executor))
            run_turn(runner, choose_busy(executor), now_ns);
        else
            rest(runner, now_ns);
    }
    pthread_mutex_unlock(&executor->mutex);
    return NULL;
}

// The executor

Executor *executor_create(ExecutorConfig config) {
    Executor *executor = memory_alloc(sizeof *executor);
    *executor = (Executor){.config = config, .clock = clock_system()};
    pthread_mutex_init(&executor->mutex, NULL);
    pthread_cond_init(&executor->actor_stopped, NULL);
    TAILQ_INIT(&executor->prompt);
    executor->loans = memory_alloc((size_t)config.threads * sizeof(Loan));
    executor->runners = memory_alloc((size_t)most_runners(executor) * sizeof(Runner));
    return executor;
}

void executor_destroy(Executor *executor) {
    if (!executor)
        return;
    pthread_mutex_lock(&executor->mutex);
    executor->is_ending = true;
    pthread_mutex_unlock(&executor->mutex);
    for (int i = 0; i < executor->runner_count; i++) {
        notify_call(wakeup_notify(executor->runners[i].wakeup));
        pthread_join(executor->runners[i].thread, NULL);
    }
    for (int i = 0; i < executor->runner_count; i++)
        wakeup_destroy(executor->runners[i].wakeup);
    heap_free(&executor->asleep);
    heap_free(&executor->usual.busy);
    heap_free(&executor->low.busy);
    pthread_cond_destroy(&executor->actor_stopped);
    pthread_mutex_destroy(&executor->mutex);
    free(executor->loans);
    free(executor->runners);
    free(executor);
}

// Threads that are lent already do not count, since they are on their way back from the last loan.
bool executor_lend(void *context, void (*task)(void *argument), void *argument) {
    Executor *executor = context;
    pthread_mutex_lock(&executor->mutex);
    bool has_room = 1 + executor->working_busy + executor->loan_count < executor->config.threads;
    if (has_room)
        executor->loans[executor->loan_count++] = (Loan){task, argument};
    delegate_and_unlock(executor, clock_now_ns(&executor->clock));
    return has_room;
}

// Actors

Actor *actor_create(ActorTurn *turn, void *context) {
    Actor *actor = memory_alloc(sizeof *actor);
    actor->turn = turn;
    actor->context = context;
    return actor;
}

void actor_destroy(Actor *actor) {
    free(actor);
}

void actor_start(Actor *actor, Executor *executor, Priority priority) {
    pthread_mutex_lock(&executor->mutex);
    int64_t now_ns = clock_now_ns(&executor->clock);
    actor->executor = executor;
    actor->priority = priority;
    actor->is_stopping = false;
    actor->credit_ns = MAX_CREDIT_NS;
    group_of(actor)->actor_count++;
    make_due(executor, actor, now_ns);
    delegate_and_unlock(executor, now_ns);
}

void actor_stop(Actor *actor) {
    Executor *executor = actor->executor;
    pthread_mutex_lock(&executor->mutex);
    actor->is_stopping = true;
    while (actor->state == ACTOR_RUNNING)
        pthread_cond_wait(&executor->actor_stopped, &executor->mutex);
    dequeue(executor, actor);
    actor->state = ACTOR_STOPPED;
    group_of(actor)->actor_count--;
    pthread_mutex_unlock(&executor->mutex);
}

static void wake(void *context) {
    Actor *actor = context;
    Executor *executor = actor->executor;
    if (!executor)
        return;
    pthread_mutex_lock(&executor->mutex);
    int64_t now_ns = clock_now_ns(&executor->clock);
    actor->is_notified = true;
    if (actor->state == ACTOR_ASLEEP)
        make_due(executor, actor, now_ns);
    delegate_and_unlock(executor, now_ns);
}

Notify actor_notify(Actor *actor) {
    return (Notify){wake, actor};
}

int64_t actor_spent_ns(const Actor *actor) {
    return actor->spent_ns;
}
