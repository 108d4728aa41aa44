// A board on threads and the real clock, with every kind of work going on at once.
#include "base/random.h"
#include "harness.h"
#include "system/limits.h"

#include <semaphore.h>

#define COMMANDS 600
#define IN_FLIGHT 8

static const char *const REQUESTS[] = {
    "toggle,'x':3,'y':4",
    "fill,'x':-60,'y':-60,'w':120,'h':120",
    "paste,'pattern':'2000o!','x':-1000,'y':0",
    "move,'x':-60,'y':-60,'w':60,'h':60,'dx':7,'dy':7",
    "crop,'x':-99,'y':-99,'w':200,'h':200",
    "undo",
    "pan,'x':-100,'y':-100,'w':200,'h':200",
    "overview",
    "export",
    "edits",
    "parse,'pattern':'bo$2bo$3o!','generations':9",
    "aim,'pattern':'bo$2bo$3o!','x':0,'y':0,'generations':9",
    "identify,'x':0,'y':0,'w':6,'h':6",
    "start",
    "stop",
    "step,'generations':20",
    "save,'name':'s'",
    "revert,'players':[2]",
    "rewind,'generation':0",
    "load,'pattern':'bo$2bo$3o!'",
    "access,'chat':false",
};

static void wake(void *context) {
    sem_post(context);
}

// Returns how many replies there were.
static int take_replies(Channel *channel, int64_t *seq) {
    int count = 0;
    for (Event *event; (event = channel_take_event(channel));) {
        assert_true(event->seq >= *seq && event->stats.store_bytes > 0);
        *seq = event->seq;
        if (event->kind == EVENT_FRAME)
            channel_finish_frame(channel, event->frame->number);
        if (event->kind == EVENT_REPLY) {
            assert_int_not_equal(event->command->result.error.code, ERROR_STORAGE);
            count++;
        }
        event_destroy(event);
    }
    return count;
}

HARNESS_TEST(every_command_is_answered_and_what_is_stored_is_what_was_there) {
    harness->config.clock = clock_system();
    harness->config.threads = 2;
    harness->config.interval_ms = 1;
    harness->config.max_history_bytes = 128 * KIB;
    Executor *turns = executor_create((ExecutorConfig){"turns", 2, 1, 1});
    Executor *workers = executor_create((ExecutorConfig){"workers", 3, 3, 0});
    harness->config.executors = &(BoardThreads){turns, workers, workers, workers, workers};
    Board *board = harness_open(harness)->board;
    sem_t news;
    sem_init(&news, 0, 0);
    channel_notify_room(harness->channel, (Notify){wake, &news});
    board_start_threads(board);

    Random random = {1};
    int64_t seq = 0;
    for (int sent = 0, answered = 0; answered < COMMANDS;
         answered += take_replies(harness->channel, &seq)) {
        for (; sent < COMMANDS && sent - answered < IN_FLIGHT; sent++) {
            const char *request = REQUESTS[random_next(&random) % ARRAY_LENGTH(REQUESTS)];
            harness_send(harness, (Who){sent % 3 + 1, ROLE_ADMIN, 0}, "%s", request);
        }
        sem_wait(&news);
    }
    board_stop_threads(board);
    channel_notify_room(harness->channel, (Notify){0});
    sem_destroy(&news);

    uint64_t cells = harness_hash(harness);
    int64_t generation = harness_generation(harness);
    harness->config.executors = NULL;
    harness_restart(harness);
    executor_destroy(turns);
    executor_destroy(workers);
    assert_int_equal(harness_generation(harness), generation);
    assert_int_equal(harness_hash(harness), cells);
    assert_true(seq > COMMANDS / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_is_answered_and_what_is_stored_is_what_was_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
