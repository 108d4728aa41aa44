// A failing disk and sudden death: each write of one script fails in turn, and the board is killed
// before each in turn.
#include "base/memory.h"
#include "model.h"

#include <stdlib.h>

// Under the sanitizer the sweeps take a sample, to save time.
#ifdef __SANITIZE_ADDRESS__
#define SAMPLING 3
#else
#define SAMPLING 1
#endif

typedef struct Line {
    int64_t player;
    const char *request;
} Line;

static const Line SCRIPT[] = {
    {2, "set,'alive':[[0,-1],[1,-1],[-1,0],[0,0],[0,1]]"},
    {1, "step,'generations':9"},
    {3, "paste,'pattern':'" GLIDER "','x':3,'y':3"},
    {3, "move,'x':-5,'y':-5,'w':6,'h':9,'dx':-2,'dy':1"},
    {3, "undo"},
    {1, "rule,'rule':'B36/S23:T40,40'"},
    {1, "save,'name':'kept'"},
    {2, "retract"},
    {2, "reinstate"},
    {1, "revert,'players':[3],'live':true"},
    {1, "rewind,'generation':4"},
    {1, "clear"},
    {1, "restore,'name':'before-rewind-10'"},
    {1, "save,'name':'kept'"},
};

static const Command *say(Harness *harness, const Line *line) {
    return harness_send(harness, (Who){line->player, ROLE_ADMIN, 0}, "%s", line->request);
}

// A hash of all that a change may change.
static uint64_t fingerprint(Harness *harness) {
    const Result *saves = harness_do(harness, ADMIN, "saves");
    const Result *edits = harness_do(harness, ADMIN, "edits");
    const int64_t facts[] = {harness_generation(harness), saves->seq,
                             harness->status.epoch,       harness->status.rule.birth,
                             (int64_t)saves->count,       (int64_t)edits->count};
    uint64_t hash = harness_hash(harness);
    for (size_t i = 0; i < ARRAY_LENGTH(facts); i++)
        hash = random_mix(hash + (uint64_t)facts[i]);
    return hash;
}

static uint64_t fingerprint_after_kill(const Harness *harness) {
    Harness *survivor = harness_create();
    folder_remove(&survivor->folder);
    survivor->folder = folder_copy(&harness->folder);
    uint64_t hash = fingerprint(harness_open(survivor));
    harness_destroy(survivor);
    return hash;
}

static void wait_for_recovery(Harness *harness, Disk *disk) {
    disk_make_room(disk);
    harness_pass(harness, 3 * SECOND_NS);
    assert_string_equal(harness->status.storage_error, "");
}

// Says the line until it is acked, and returns how often the disk refused it.
static int insist(Harness *harness, Disk *disk, Model *model, const Line *line) {
    uint64_t before = fingerprint(harness);
    const Command *command = say(harness, line);
    harness_settle(harness);
    if (!harness_has_reply(harness, command)) { // a step that could not be stored at its end
        assert_int_equal(command->request.type, REQUEST_STEP);
        wait_for_recovery(harness, disk);
    }
    if (harness_wait(harness, command)->error.code != ERROR_STORAGE) {
        assert_true(model_follow(model, harness, command));
        return 0;
    }
    assert_string_not_equal(harness->status.storage_error, "");
    assert_int_equal(fingerprint(harness), before);
    wait_for_recovery(harness, disk);

    command = say(harness, line);
    harness_wait(harness, command);
    assert_true(model_follow(model, harness, command));
    return 1;
}

// Returns how many lines were refused, or -1 if the script has no such write.
static int fail_write(int64_t number, bool for_good) {
    Disk *disk = disk_install();
    Model *model = model_create();
    Harness *harness = harness_open(harness_create());
    int64_t failure = disk->writes + number;
    disk->first_failure = failure;
    disk->last_failure = for_good ? INT64_MAX : failure;

    int refusals = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(SCRIPT); i++) {
        refusals += insist(harness, disk, model, &SCRIPT[i]);
        model_check(model, harness);
    }
    bool was_reached = disk->writes >= failure;
    disk_make_room(disk);
    harness_crash(harness);
    model_check(model, harness);
    harness_destroy(harness);
    model_destroy(model);
    return was_reached ? refusals : -1;
}

static void sweep(bool for_good, int64_t stride) {
    int64_t number = 1;
    int64_t refusals = 0;
    for (int refused; (refused = fail_write(number, for_good)) >= 0; number += stride)
        refusals += refused;
    assert_true(refusals * stride > 100);
}

TEST(any_one_write_may_fail) {
    sweep(false, SAMPLING);
}

TEST(the_disk_may_fill_at_any_point_and_recover) {
    sweep(true, 11 * SAMPLING);
}

typedef struct Killing {
    Harness *harness;
    uint64_t survivors[200];
    size_t count;
} Killing;

static void kill_a_copy(void *context) {
    Killing *killing = context;
    assert_true(killing->count < ARRAY_LENGTH(killing->survivors));
    killing->survivors[killing->count++] = fingerprint_after_kill(killing->harness);
}

HARNESS_TEST(a_kill_before_any_write_leaves_the_change_whole_or_not_at_all) {
    Disk *disk = harness->disk;
    Killing killing = {.harness = harness_open(harness)};
    disk->context = &killing;
    for (size_t i = 0; i < ARRAY_LENGTH(SCRIPT); i++) {
        uint64_t before = fingerprint(harness);
        killing.count = 0;
        disk->before_write = kill_a_copy;
        assert_int_equal(harness_wait(harness, say(harness, &SCRIPT[i]))->error.code, ERROR_NONE);
        assert_false(disk->log_is_unsynced);
        disk->before_write = NULL;

        uint64_t after = fingerprint(harness);
        assert_int_not_equal(after, before);
        assert_int_equal(fingerprint_after_kill(harness), after);
        assert_int_equal(killing.survivors[0], before);
        for (size_t j = 0; j < killing.count; j++)
            assert_true(killing.survivors[j] == before || killing.survivors[j] == after);
    }
}

// The log then holds the whole transaction, though it was reported as failed.
HARNESS_TEST(an_edit_whose_sync_failed_does_not_come_back_after_a_kill) {
    Disk *disk = harness->disk;
    harness_open(harness);
    harness_do(harness, ANN, "toggle,'x':0,'y':0");
    harness_settle(harness);
    int64_t first = disk->writes;
    harness_do(harness, ANN, "toggle,'x':1,'y':0");
    disk->first_failure = disk->last_failure = disk->writes + (disk->writes - first);

    assert_refused(harness_ask(harness, ANN, "toggle,'x':2,'y':0"), ERROR_STORAGE, "I/O error");
    harness_crash(harness);
    assert_int_equal(harness_population(harness), 2);
}

HARNESS_TEST(a_failed_commit_takes_back_every_edit_in_it_and_leaves_undo_as_it_was) {
    Disk *disk = harness->disk;
    harness_open(harness);
    harness_do(harness, ANN, "set,'alive':[[0,0],[1,0]]");
    uint64_t before = harness_hash(harness);

    disk_fill(disk);
    const Command *edits[] = {
        harness_send(harness, BOB, "toggle,'x':0,'y':0"),
        harness_send(harness, ANN, "undo"),
        harness_send(harness, BOB, "fill,'x':-40,'y':-40,'w':80,'h':80"),
    };
    const Command *sync = harness_send(harness, BOB, "sync");
    for (size_t i = 0; i < ARRAY_LENGTH(edits); i++)
        assert_refused(harness_wait(harness, edits[i]), ERROR_STORAGE, "the disk is full");
    assert_int_equal(harness_wait(harness, sync)->error.code, ERROR_NONE);
    assert_int_equal(harness_hash(harness), before);

    disk_make_room(disk);
    assert_refused(harness_ask(harness, BOB, "undo"), ERROR_CONFLICT, "nothing to undo");
    harness_do(harness, ANN, "undo");
    assert_int_equal(harness_population(harness), 0);
}

HARNESS_TEST(a_running_board_runs_on_a_full_disk_says_so_and_recovers_by_itself) {
    Disk *disk = harness->disk;
    harness_open(harness);
    harness_do(harness, ANN, "paste,'pattern':'3o!','x':0,'y':0");
    harness_do(harness, ADMIN, "start");
    disk_fill(disk);
    harness_pass(harness, 10 * SECOND_NS);
    assert_string_equal(harness->status.storage_error, "the disk is full");
    assert_int_equal(harness->frame->generation, 40);
    assert_int_equal(harness_do(harness, BOB, "overview")->overview->map.population, 3);

    wait_for_recovery(harness, disk);
    harness_crash(harness);
    assert_in_range(harness_generation(harness), 48, 52);
}

HARNESS_TEST(a_stop_on_a_full_disk_takes_effect_at_once_and_is_acked_once_it_is_stored) {
    harness_open(harness);
    harness_do(harness, ANN, "paste,'pattern':'3o!','x':0,'y':0");
    harness_do(harness, ADMIN, "start");
    disk_fill(harness->disk);
    harness_pass(harness, 2 * SECOND_NS);
    const Command *stops[] = {harness_send(harness, ADMIN, "stop"),
                              harness_send(harness, BOB, "stop")};
    harness_pass(harness, 5 * SECOND_NS);
    assert_true(!harness->status.running && harness_generation(harness) == 8);
    assert_refused(harness_ask(harness, ADMIN, "start"), ERROR_STORAGE, "the disk is full");
    assert_false(harness_has_reply(harness, stops[0]) || harness_has_reply(harness, stops[1]));

    disk_make_room(harness->disk);
    for (size_t i = 0; i < ARRAY_LENGTH(stops); i++) {
        const Result *reply = harness_wait(harness, stops[i]);
        assert_true(reply->error.code == ERROR_NONE && reply->generation == 8);
    }
    harness_crash(harness);
    assert_true(!harness->status.running && harness_generation(harness) == 8);
}

HARNESS_TEST(a_stop_that_cuts_a_step_short_on_a_full_disk_is_not_called_refused) {
    harness_open_on_tiles(harness);
    harness_do(harness, ANN, "paste,'pattern':'" GLIDER "','x':0,'y':0");
    const Command *step = harness_send(harness, ADMIN, ENDLESS_STEP);
    harness_turns(harness, 10);
    disk_fill(harness->disk);
    const Command *stop = harness_send(harness, BOB, "stop");
    harness_pass(harness, 5 * SECOND_NS);
    int64_t reached = harness_generation(harness);

    disk_make_room(harness->disk);
    assert_int_equal(harness_wait(harness, stop)->error.code, ERROR_NONE);
    assert_true(harness_has_reply(harness, step) && step->result.generation == reached);
    harness_crash(harness);
    assert_int_equal(harness_generation(harness), reached);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_one_write_may_fail),
        cmocka_unit_test(the_disk_may_fill_at_any_point_and_recover),
        cmocka_unit_test(a_kill_before_any_write_leaves_the_change_whole_or_not_at_all),
        cmocka_unit_test(an_edit_whose_sync_failed_does_not_come_back_after_a_kill),
        cmocka_unit_test(a_failed_commit_takes_back_every_edit_in_it_and_leaves_undo_as_it_was),
        cmocka_unit_test(a_running_board_runs_on_a_full_disk_says_so_and_recovers_by_itself),
        cmocka_unit_test(a_stop_on_a_full_disk_takes_effect_at_once_and_is_acked_once_it_is_stored),
        cmocka_unit_test(a_stop_that_cuts_a_step_short_on_a_full_disk_is_not_called_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
