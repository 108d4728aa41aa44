// Seeded random histories against the model: edits, steps, rule changes, retracts, rewinds,
// reverts, saves, restores, restarts, kills and failed writes, and for every other seed walls and
// arenas. LIFEBOARD_SEEDS sets how many each test runs.
#include "model.h"

#include <stdlib.h>

#define ROUNDS 250
#define MAX_BURST 6

// What the histories came to, so that the tests can tell that they went where they were meant to.
typedef struct Tally {
    int done[REQUEST_TYPE_COUNT];
    int refused_as_gone, refused_by_disk, conflicts;
    int64_t most_checkpoints;
} Tally;

typedef struct Setting {
    size_t max_history_bytes;
    int64_t readings_per_second;
} Setting;

static int seed_in_hand;

static int name_seed(void **state) {
    (void)state;
    if (seed_in_hand)
        print_error("the seed was %d\n", seed_in_hand);
    return 0;
}

static void follow(Model *model, Harness *harness, const Command *command, Tally *tally) {
    const Result *reply = harness_wait(harness, command);
    if (reply->error.code == ERROR_STORAGE && !strstr(reply->error.message, "could not be stored"))
        fail_msg("%s: %s", request_name(command->request.type), reply->error.message);
    tally->refused_by_disk += reply->error.code == ERROR_STORAGE;
    tally->conflicts += reply->conflicts.count > 0;
    tally->done[command->request.type] += model_follow(model, harness, command);
    tally->refused_as_gone += strstr(reply->error.message, "no longer kept") &&
                              !strstr(reply->error.message, "oldest generation is 0,");
}

// Edits come several at a time, so that they share commits.
static void play_round(Model *model, Harness *harness, Random *random, Tally *tally) {
    size_t first = harness->reply_count;
    Command *burst[MAX_BURST];
    int count = (int)random_between(random, 0, MAX_BURST);
    for (int i = 0; i < count; i++)
        burst[i] = model_send_random(model, harness, random, true);
    for (int i = 0; i < count; i++)
        harness_wait(harness, burst[i]);
    for (int i = 0; i < count; i++)
        follow(model, harness, harness->replies[first + (size_t)i], tally);
    model_check(model, harness);

    Disk *disk = harness->disk;
    if (random_between(random, 0, 7) == 0)
        disk->first_failure = disk->last_failure = disk->writes + random_between(random, 1, 30);
    if (seed_in_hand % 2 == 0 && random_between(random, 0, 4) == 0)
        follow(model, harness, model_send_boundaries(model, harness, random), tally);
    follow(model, harness, model_send_random(model, harness, random, false), tally);
    disk_make_room(disk);
    model_check(model, harness);
}

static void interrupt(Model *model, Harness *harness, Random *random, Tally *tally) {
    int64_t dice = random_between(random, 0, 39);
    if (dice < 10)
        harness_pass(harness, SECOND_NS);
    if (dice > 1)
        return;
    tally->most_checkpoints =
        number_max(tally->most_checkpoints,
                   folder_query(&harness->folder, "SELECT count(*) FROM checkpoints"));
    if (dice == 0)
        harness_crash(harness);
    else
        harness_restart(harness);
    model_restart(model);
    model_check(model, harness);
}

static Tally play_histories(Setting setting) {
    const char *seeds = getenv("LIFEBOARD_SEEDS");
    Tally tally = {0};
    Disk *disk = disk_install();
    for (int seed = 1; seed <= (seeds ? strtol(seeds, NULL, 10) : 2); seed++) {
        seed_in_hand = seed;
        Random random = {(uint64_t)seed * 1000003 + setting.max_history_bytes};
        Model *model = model_create();
        Harness *harness = harness_create();
        harness->disk = disk;
        harness->config.max_history_bytes = setting.max_history_bytes;
        harness->readings_per_second = setting.readings_per_second;
        harness_open(harness);
        for (int round = 0; round < ROUNDS; round++) {
            play_round(model, harness, &random, &tally);
            interrupt(model, harness, &random, &tally);
        }
        harness_destroy(harness);
        model_destroy(model);
    }
    seed_in_hand = 0;
    for (RequestType type = REQUEST_TOGGLE; type <= REQUEST_REDO; type++)
        assert_true(tally.done[type] > 5);
    assert_true(tally.done[REQUEST_REWIND] > 5 && tally.done[REQUEST_REVERT] > 5);
    assert_true(tally.done[REQUEST_RULE] > 5 && tally.done[REQUEST_RESTORE] > 2);
    assert_true(tally.done[REQUEST_RETRACT] > 5 && tally.done[REQUEST_REINSTATE] > 2);
    assert_true(tally.done[REQUEST_ARENA] > 5 && tally.done[REQUEST_UNLOCK] > 2);
    assert_true(tally.conflicts > 2 && tally.refused_by_disk > 2);
    return tally;
}

TEST(histories_are_exact_when_all_is_kept) {
    play_histories((Setting){(size_t)1 << 30, 0});
}

// The clock jumps, so that stepping seems slow and checkpoints are made even in the middle of them.
TEST(histories_are_exact_across_many_checkpoints) {
    Tally tally = play_histories((Setting){(size_t)1 << 29, 37});
    assert_true(tally.most_checkpoints > 8);
}

TEST(histories_are_exact_as_checkpoints_thin_and_the_journal_goes) {
    Tally tally = play_histories((Setting){8 << 10, 37});
    assert_true(tally.refused_as_gone > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(histories_are_exact_when_all_is_kept, name_seed),
        cmocka_unit_test_teardown(histories_are_exact_across_many_checkpoints, name_seed),
        cmocka_unit_test_teardown(histories_are_exact_as_checkpoints_thin_and_the_journal_goes,
                                  name_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
