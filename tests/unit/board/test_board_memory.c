// The limit on a world's memory and the ways out of it, and the bounds of the undo log.
#include "board/undo.h"
#include "rig.h"
#include "system/limits.h"

#define LIMIT (4 * MIB)

// Under B1 a single cell fills space at the speed of light. Returns where it stopped.
static int64_t run_into_limit(Rig *rig) {
    rig->config.max_memory_bytes = LIMIT;
    rig->config.interval_ms = 0;
    rig_open(rig);
    rig_do(rig, ADMIN, "rule,'rule':'B1/S012345678'");
    rig_do(rig, ANN, "toggle,'x':0,'y':0");
    rig_do(rig, ADMIN, "start");
    rig_settle(rig);
    assert_false(rig->status.running);
    assert_contains(rig->status.reason, "--max-memory, 4.0 MiB");
    assert_in_range(board_stats(rig->board).world_bytes, LIMIT, LIMIT + LIMIT / 2);
    return rig->status.generation;
}

static uint64_t hash_unlimited(const Rig *rig, int64_t generation) {
    World *world = world_create(&(WorldConfig){0}, &rig->status.rule, 0);
    world_set(world, (Point){0, 0}, 2);
    world_step(world, generation);
    uint64_t hash = hash_cells(world);
    world_destroy(world);
    return hash;
}

RIG_TEST(a_space_filler_stops_whole_survives_a_kill_and_can_be_cropped) {
    int64_t generation = run_into_limit(rig);
    assert_refused(rig_ask(rig, ADMIN, "start"), ERROR_TOO_LARGE, "memory limit");
    assert_refused(rig_ask(rig, ADMIN, "step"), ERROR_TOO_LARGE, "memory limit");
    assert_refused(rig_ask(rig, ADMIN, "toggle,'x':99999,'y':0"), ERROR_TOO_LARGE, "memory limit");

    rig->config.max_memory_bytes = LIMIT / 2;
    rig_crash(rig);
    assert_contains(rig->status.reason, "memory limit");
    assert_int_equal(hash_cells(rig_world(rig)), hash_unlimited(rig, generation));

    rig_do(rig, ADMIN, "crop,'x':0,'y':0,'w':10,'h':10");
    assert_string_equal(rig->status.reason, "");
    assert_int_equal(rig_do(rig, ADMIN, "step")->generation, generation + 1);
}

// Returns whether the present had to be dropped to make room.
static bool work_until_dropped(Rig *rig, const Command *command) {
    while (rig_world(rig) && !rig_has_reply(rig, command))
        rig_turn(rig);
    return !rig_world(rig);
}

RIG_TEST(a_rewind_at_the_limit_never_holds_two_full_worlds) {
    int64_t generation = run_into_limit(rig);
    uint64_t full = hash_cells(rig_world(rig));

    const Command *rewind = rig_send(rig, ADMIN, "rewind,'generation':%d", (int)generation - 1);
    assert_true(work_until_dropped(rig, rewind));
    const Command *exporting = rig_send(rig, BOB, "export,'x':0,'y':0,'w':1,'h':1");
    rig_do(rig, ANN, "stop");
    assert_refused(&rewind->reply, ERROR_CANCELLED, "rewind");
    assert_int_equal(hash_cells(rig_world(rig)), full);
    assert_contains(rig_wait(rig, exporting)->text.data, "\no!");

    const Reply *reply = rig_do(rig, ADMIN, "rewind,'generation':%d", (int)generation - 1);
    assert_string_equal(rig->status.reason, "");
    assert_int_equal(hash_cells(rig_world(rig)), hash_unlimited(rig, generation - 1));
    rig_do(rig, ADMIN, "restore,'name':'%s'", reply->saved);
    assert_int_equal(hash_cells(rig_world(rig)), full);

    assert_true(
        work_until_dropped(rig, rig_send(rig, ADMIN, "rewind,'generation':%d", (int)generation)));
    rig_restart(rig);
    assert_int_equal(hash_cells(rig_world(rig)), full);
}

RIG_TEST(a_revert_that_would_burst_the_limit_is_refused) {
    rig->config.max_memory_bytes = MIB;
    rig_open(rig);
    rig_do(rig, ADMIN, "rule,'rule':'B1/S012345678'");
    rig_do(rig, ANN, "toggle,'x':0,'y':0");
    rig_do(rig, BOB, "toggle,'x':0,'y':0");
    rig_do(rig, ADMIN, "step,'generations':100000");
    rig_do(rig, ANN, "toggle,'x':5,'y':5");
    assert_refused(rig_ask(rig, ADMIN, "revert,'players':[3]"), ERROR_TOO_LARGE, "--max-memory");
    assert_true(rig_generation(rig) == 100000 && rig_population(rig) == 1);
}

RIG_TEST(above_half_of_the_limit_only_admins_add_cells) {
    rig->config.max_memory_bytes = LIMIT;
    rig_open(rig);
    int cells = 0;
    while (rig_ask(rig, ANN, "paste,'pattern':'640o!','x':0,'y':%d", 64 * cells)->error.code ==
           ERROR_NONE)
        cells++;
    assert_in_range(board_stats(rig->board).world_bytes, LIMIT / 2, LIMIT / 2 + LIMIT / 8);
    assert_refused(rig_ask(rig, ANN, "toggle,'x':1,'y':1"), ERROR_TOO_LARGE, "only admins");
    rig_do(rig, ADMIN, "toggle,'x':1,'y':1");
    rig_do(rig, ANN, "toggle,'x':1,'y':1");
    assert_refused(rig_ask(rig, ADMIN, "load,'pattern':'9999999o!'"), ERROR_TOO_LARGE, "");
    assert_int_equal(rig_population(rig), 640 * cells);
}

static bool take_back(Undo *undo, World *world, int64_t player) {
    Edit edit = {0};
    bool found = undo_resolve(undo, player, MOVE_UNDO, &edit);
    chunk_list_merge(&edit.chunks);
    if (found)
        undo_apply(undo, world, player, MOVE_UNDO, &edit);
    edit_free(&edit);
    return found;
}

TEST(the_undo_log_forgets_its_oldest_edits_and_keeps_the_rest_right) {
    Rule rule = rule_life();
    World *world = world_create(&(WorldConfig){0}, &rule, 0);
    Undo *undo = undo_create();
    for (int i = 0; i <= MAX_UNDO_EDITS; i++) {
        Edit edit = {0};
        edit_set_cells(&edit, &(Point){i % 256, i / 256}, 1, 1);
        undo_apply(undo, world, i / 100 + 1, MOVE_EDIT, &edit);
        undo_settle(undo);
        edit_free(&edit);
    }
    const int forgotten = MAX_UNDO_EDITS / 4 + 1;
    assert_false(take_back(undo, world, 1));
    int undone = 0;
    while (take_back(undo, world, forgotten / 100 + 1))
        undone++;
    assert_int_equal(undone, 100 - forgotten % 100);
    assert_int_equal(world_population(world), MAX_UNDO_EDITS + 1 - undone);
    undo_destroy(undo);
    world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_space_filler_stops_whole_survives_a_kill_and_can_be_cropped),
        cmocka_unit_test(a_rewind_at_the_limit_never_holds_two_full_worlds),
        cmocka_unit_test(a_revert_that_would_burst_the_limit_is_refused),
        cmocka_unit_test(above_half_of_the_limit_only_admins_add_cells),
        cmocka_unit_test(the_undo_log_forgets_its_oldest_edits_and_keeps_the_rest_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
