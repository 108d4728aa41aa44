// The executor's turns, on real threads. Each test waits for a count, and would hang on a fault.
#include "support/test.h"

#include "base/memory.h"
#include "base/random.h"
#include "system/executor.h"
#include "system/heap.h"

#include <semaphore.h>
#include <stdatomic.h>

typedef struct Probe {
    Actor *actor;
    int64_t interval_ns; // or NEVER_NS
    int64_t burn_ns;     // in each turn
    sem_t *gate;         // that each turn waits at, or NULL
    sem_t turns;
    atomic_bool is_inside;
    int64_t due_ns;
    int faults;
} Probe;

static int64_t now_ns(void) {
    Clock clock = clock_system();
    return clock_now_ns(&clock);
}

static int64_t take_turn(void *context) {
    Probe *probe = context;
    probe->faults += atomic_exchange(&probe->is_inside, true) || now_ns() < probe->due_ns;
    sem_post(&probe->turns);
    if (probe->gate)
        sem_wait(probe->gate);
    for (int64_t end_ns = clock_thread_cpu_ns() + probe->burn_ns; clock_thread_cpu_ns() < end_ns;)
        continue;
    probe->is_inside = false;
    if (probe->interval_ns == NEVER_NS)
        return NEVER_NS;
    return probe->due_ns = now_ns() + probe->interval_ns;
}

static void start(Probe *probe, Executor *executor, Priority priority) {
    sem_init(&probe->turns, 0, 0);
    probe->actor = actor_create(take_turn, probe);
    actor_start(probe->actor, executor, priority);
}

static void await_turns(Probe *probe, int count) {
    while (count-- > 0)
        sem_wait(&probe->turns);
}

static void stop(Probe *probe) {
    actor_stop(probe->actor);
    actor_destroy(probe->actor);
    sem_destroy(&probe->turns);
    assert_int_equal(probe->faults, 0);
}

TEST(every_actor_gets_its_turns_one_at_a_time_and_never_early) {
    Executor *executor = executor_create((ExecutorConfig){"test", 2, 1, 2});
    Probe probes[40] = {0};
    for (size_t i = 0; i < ARRAY_LENGTH(probes); i++) {
        probes[i].interval_ns = (int64_t)(i % 4) * MILLISECOND_NS;
        probes[i].burn_ns = i < 3 ? 3 * MILLISECOND_NS : 0;
        start(&probes[i], executor, PRIORITY_USUAL);
    }
    for (size_t i = 0; i < ARRAY_LENGTH(probes); i++)
        await_turns(&probes[i], 10);
    for (size_t i = 0; i < ARRAY_LENGTH(probes); i++)
        stop(&probes[i]);
    executor_destroy(executor);
}

TEST(busy_actors_get_equal_time_however_long_their_turns) {
    Executor *executor = executor_create((ExecutorConfig){"test", 1, 1, 0});
    Probe slow = {.burn_ns = 5 * MILLISECOND_NS};
    Probe quick = {.burn_ns = MILLISECOND_NS / 2};
    start(&quick, executor, PRIORITY_USUAL);
    start(&slow, executor, PRIORITY_USUAL);
    await_turns(&slow, 30);
    assert_true(actor_spent_ns(quick.actor) > actor_spent_ns(slow.actor) / 2);
    stop(&slow);
    stop(&quick);
    executor_destroy(executor);
}

TEST(blocked_turns_hold_up_no_other_and_the_last_thread_is_for_the_foremost) {
    Executor *executor = executor_create((ExecutorConfig){"test", 1, 1, 3});
    sem_t gate;
    sem_init(&gate, 0, 0);
    Probe blocked[4] = {0};
    for (size_t i = 0; i < ARRAY_LENGTH(blocked); i++) {
        blocked[i].interval_ns = NEVER_NS;
        blocked[i].gate = &gate;
        start(&blocked[i], executor, PRIORITY_USUAL);
        await_turns(&blocked[i], i < 3);
    }
    Probe foremost = {.interval_ns = MILLISECOND_NS};
    start(&foremost, executor, PRIORITY_FOREMOST);
    await_turns(&foremost, 5);
    assert_false(blocked[3].is_inside);
    stop(&foremost);

    // One that is notified during its turn gets another.
    notify_call(actor_notify(blocked[0].actor));
    for (size_t i = 0; i <= ARRAY_LENGTH(blocked); i++)
        sem_post(&gate);
    await_turns(&blocked[0], 1);
    await_turns(&blocked[3], 1);
    for (size_t i = 0; i < ARRAY_LENGTH(blocked); i++)
        stop(&blocked[i]);
    sem_destroy(&gate);
    executor_destroy(executor);
}

static void count_task(void *count) {
    ++*(atomic_int *)count;
}

TEST(each_task_that_was_accepted_is_run_once) {
    Executor *alone = executor_create((ExecutorConfig){"test", 1, 1, 1});
    Executor *several = executor_create((ExecutorConfig){"test", 3, 1, 1});
    atomic_int count = 0;
    int accepted = 0;
    assert_false(executor_lend(alone, count_task, &count));
    for (int i = 0; i < 1000; i++)
        accepted += executor_lend(several, count_task, &count);
    executor_destroy(several);
    executor_destroy(alone);
    assert_true(accepted >= 2);
    assert_int_equal(count, accepted);
}

TEST(a_heap_has_the_least_key_through_any_changes) {
    Heap heap = {0};
    HeapItem items[50] = {0};
    Random random = {1};
    for (int round = 0; round < 5000; round++) {
        HeapItem *item = &items[random_next(&random) % ARRAY_LENGTH(items)];
        if (round % 3)
            heap_put(&heap, item, random_between(&random, 0, 99));
        else
            heap_remove(&heap, round % 2 && heap.count ? heap_first(&heap) : item);
        int64_t least = INT64_MAX;
        for (size_t i = 0; i < ARRAY_LENGTH(items); i++)
            least = items[i].place && items[i].key < least ? items[i].key : least;
        assert_int_equal(heap_least_key(&heap), least);
    }
    heap_free(&heap);
}

TEST(many_of_low_priority_share_the_time_with_one_usual_actor) {
    Executor *executor = executor_create((ExecutorConfig){"test", 1, 1, 0});
    Probe usual = {.burn_ns = MILLISECOND_NS};
    Probe low[8] = {0};
    start(&usual, executor, PRIORITY_USUAL);
    for (size_t i = 0; i < ARRAY_LENGTH(low); i++) {
        low[i].burn_ns = MILLISECOND_NS;
        start(&low[i], executor, PRIORITY_LOW);
    }
    await_turns(&low[0], 50);
    assert_true(actor_spent_ns(usual.actor) > 2 * actor_spent_ns(low[0].actor));
    for (size_t i = 0; i < ARRAY_LENGTH(low); i++)
        stop(&low[i]);
    stop(&usual);
    executor_destroy(executor);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_actor_gets_its_turns_one_at_a_time_and_never_early),
        cmocka_unit_test(busy_actors_get_equal_time_however_long_their_turns),
        cmocka_unit_test(blocked_turns_hold_up_no_other_and_the_last_thread_is_for_the_foremost),
        cmocka_unit_test(each_task_that_was_accepted_is_run_once),
        cmocka_unit_test(a_heap_has_the_least_key_through_any_changes),
        cmocka_unit_test(many_of_low_priority_share_the_time_with_one_usual_actor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
