// The limit on a world's memory and the ways out of it, and the bounds of the undo log.
#include "board/edit/undo.h"
#include "harness.h"
#include "system/limits.h"
#include "unit/life/scene.h"

#define LIMIT (4 * MIB)

// Under B1 a single cell fills space at the speed of light. Returns where it stopped.
static int64_t run_into_limit(Harness *harness) {
    harness->config.max_memory_bytes = LIMIT;
    harness->config.interval_ms = 0;
    harness_open(harness);
    harness_do(harness, ADMIN, "rule,'rule':'B1/S012345678" ON_TILES "'");
    harness_do(harness, ANN, "toggle,'x':0,'y':0");
    harness_do(harness, ADMIN, "start");
    harness_settle(harness);
    assert_false(harness->status.running);
    assert_contains(harness->status.reason, "--max-memory, 4.0 MiB");
    assert_in_range(harness->stats.world_bytes, LIMIT, LIMIT + LIMIT / 2);
    return harness->status.generation;
}

static uint64_t hash_unlimited(const Harness *harness, int64_t generation) {
    World *world = world_create(&(WorldConfig){0}, &harness->status.rule, 0);
    world_set(world, (Point){0, 0}, 2);
    world_step(world, generation);
    uint64_t hash = scene_hash(world);
    world_destroy(world);
    return hash;
}

HARNESS_TEST(a_space_filler_stops_whole_survives_a_kill_and_can_be_cropped) {
    int64_t generation = run_into_limit(harness);
    assert_refused(harness_ask(harness, ADMIN, "start"), ERROR_TOO_LARGE, "memory limit");
    assert_refused(harness_ask(harness, ADMIN, "step"), ERROR_TOO_LARGE, "memory limit");
    assert_refused(harness_ask(harness, ADMIN, "toggle,'x':99999,'y':0"), ERROR_TOO_LARGE,
                   "memory limit");

    harness->config.max_memory_bytes = LIMIT / 2;
    harness_crash(harness);
    assert_contains(harness->status.reason, "memory limit");
    assert_int_equal(harness_hash(harness), hash_unlimited(harness, generation));

    harness_do(harness, ADMIN, "crop,'x':0,'y':0,'w':10,'h':10");
    assert_string_equal(harness->status.reason, "");
    assert_int_equal(harness_do(harness, ADMIN, "step")->generation, generation + 1);
}

// Tidying walks the whole world, which no small edit may buy. If it did, it would free the tile.
HARNESS_TEST(a_small_edit_does_not_have_a_full_world_tidied) {
    harness_open(harness);
    harness_do(harness, ADMIN, "fill,'x':0,'y':0,'w':1280,'h':1280");
    harness_do(harness, ADMIN, "start");
    harness->config.max_memory_bytes = 256 * KIB;
    harness_restart(harness);
    harness_pass(harness, SECOND_NS);
    assert_contains(harness->status.reason, "memory limit");
    size_t full_bytes = world_memory_bytes(harness_world(harness));
    harness_do(harness, ANN, "erase,'x':630,'y':630,'w':84,'h':84");
    assert_true(world_memory_bytes(harness_world(harness)) >= full_bytes);
}

// Returns whether the present had to be dropped to make room.
static bool work_until_dropped(Harness *harness, const Command *command) {
    while (harness_world(harness) && !harness_has_reply(harness, command))
        harness_turn(harness);
    return !harness_world(harness);
}

HARNESS_TEST(a_rewind_at_the_limit_never_holds_two_full_worlds) {
    int64_t generation = run_into_limit(harness);
    uint64_t full = harness_hash(harness);

    const Command *rewind =
        harness_send(harness, ADMIN, "rewind,'generation':%d", (int)generation - 1);
    assert_true(work_until_dropped(harness, rewind));
    const Command *exporting = harness_send(harness, BOB, "export,'x':0,'y':0,'w':1,'h':1");
    harness_do(harness, ANN, "stop");
    assert_refused(&rewind->result, ERROR_CANCELLED, "rewind");
    assert_int_equal(harness_hash(harness), full);
    assert_contains(harness_wait(harness, exporting)->pattern.data, "\no!");

    const Result *reply = harness_do(harness, ADMIN, "rewind,'generation':%d", (int)generation - 1);
    assert_string_equal(harness->status.reason, "");
    assert_int_equal(harness_hash(harness), hash_unlimited(harness, generation - 1));
    harness_do(harness, ADMIN, "restore,'name':'%s'", reply->saved.data);
    assert_int_equal(harness_hash(harness), full);

    assert_true(work_until_dropped(
        harness, harness_send(harness, ADMIN, "rewind,'generation':%d", (int)generation)));
    harness_restart(harness);
    assert_int_equal(harness_hash(harness), full);
}

HARNESS_TEST(a_revert_that_would_burst_the_limit_is_refused) {
    harness->config.max_memory_bytes = MIB;
    harness_open(harness);
    harness_do(harness, ADMIN, "rule,'rule':'B1/S012345678" ON_TILES "'");
    harness_do(harness, ANN, "toggle,'x':0,'y':0");
    harness_do(harness, BOB, "toggle,'x':0,'y':0");
    harness_do(harness, ADMIN, "step,'generations':100000");
    harness_do(harness, ANN, "toggle,'x':5,'y':5");
    assert_refused(harness_ask(harness, ADMIN, "revert,'players':[3]"), ERROR_TOO_LARGE,
                   "--max-memory");
    assert_true(harness_generation(harness) == 100000 && harness_population(harness) == 1);
}

HARNESS_TEST(above_half_of_the_limit_only_admins_add_cells) {
    harness->config.max_memory_bytes = LIMIT;
    harness_open(harness);
    int cells = 0;
    while (
        harness_ask(harness, ANN, "paste,'pattern':'640o!','x':0,'y':%d", 64 * cells)->error.code ==
        ERROR_NONE)
        cells++;
    assert_in_range(harness->stats.world_bytes, LIMIT / 2, LIMIT / 2 + LIMIT / 8);
    assert_refused(harness_ask(harness, ANN, "toggle,'x':1,'y':1"), ERROR_TOO_LARGE,
                   "only owners and admins");
    harness_do(harness, ADMIN, "toggle,'x':1,'y':1");
    harness_do(harness, ANN, "toggle,'x':1,'y':1");
    assert_refused(harness_ask(harness, ADMIN, "load,'pattern':'9999999o!'"), ERROR_TOO_LARGE, "");
    assert_int_equal(harness_population(harness), 640 * cells);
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
    Undo *undo = undo_create(MAX_UNDO_BYTES);
    for (int i = 0; i <= MAX_UNDO_EDITS; i++) {
        Edit edit = {0};
        edit_set_cells(&edit, &(Point){i % 256, i / 256}, NULL, 1, 1);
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

// One for each of that many chunks, so far into it, and too far apart to share a tile.
static const Result *scatter_blocks(Harness *harness, Who who, int count, int inset) {
    Buffer cells = {0};
    for (int i = 0; i < 4 * count; i++)
        buffer_printf(&cells, ",[%d,%d]", i / 4 % 64 * 192 + inset + i % 2,
                      i / 256 * 192 + inset + i / 2 % 2);
    const Result *result = harness_ask(harness, who, "set,'alive':[%s]", cells.data + 1);
    buffer_free(&cells);
    return result;
}

HARNESS_TEST(an_edit_that_would_not_fit_is_refused_and_the_board_runs_on) {
    harness->config.max_memory_bytes = LIMIT;
    harness_open(harness);
    assert_refused(scatter_blocks(harness, ANN, 2900, 9), ERROR_TOO_LARGE, "--max-memory");
    static const int insets[] = {9, 0, 63};
    for (size_t i = 0; i < ARRAY_LENGTH(insets); i++) {
        int count = 4000;
        harness_do(harness, ADMIN, "clear");
        harness_do(harness, ADMIN, "start");
        while (scatter_blocks(harness, ADMIN, count, insets[i])->error.code == ERROR_TOO_LARGE)
            count -= count / 50;
        harness_pass(harness, SECOND_NS);
        assert_true(harness->status.running && harness_population(harness) == 4 * (int64_t)count);
        assert_in_range(harness->stats.world_bytes, LIMIT / 2, LIMIT);
    }
}

// Half of a block at each of ten corners of chunks. Two colours there are the most memory that four
// cells can take.
static const Result *draw_on_corners(Harness *harness, Who who, int row, int dy) {
    Buffer cells = {0};
    for (int i = 0; i < 20; i++)
        buffer_printf(&cells, ",[%d,%d]", i / 2 * 192 - i % 2, row * 192 + dy);
    const Result *result = harness_ask(harness, who, "set,'alive':[%s]", cells.data + 1);
    buffer_free(&cells);
    return result;
}

HARNESS_TEST(one_address_cannot_take_the_memory_that_guests_share) {
    harness->config.max_memory_bytes = 64 * MIB;
    harness->cell_rate = 20000;
    harness_open(harness);
    harness_do(harness, ADMIN, "start");
    const Result *result;
    int turn = 0;
    do {
        result =
            draw_on_corners(harness, (Who){10 + turn % 2, ROLE_EDITOR, 7}, turn / 2, turn % 2 - 1);
        harness_pass(harness, turn++ % 2 * 250 * MILLISECOND_NS);
    } while (result->error.code == ERROR_NONE);
    assert_refused(result, ERROR_RATE_LIMITED, "cells come from your address");
    assert_in_range(harness->stats.world_bytes, 14 * MIB, 18 * MIB);
    harness_do(harness, ANN, "fill,'x':-999,'y':0,'w':300,'h':300");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_space_filler_stops_whole_survives_a_kill_and_can_be_cropped),
        cmocka_unit_test(a_rewind_at_the_limit_never_holds_two_full_worlds),
        cmocka_unit_test(a_revert_that_would_burst_the_limit_is_refused),
        cmocka_unit_test(above_half_of_the_limit_only_admins_add_cells),
        cmocka_unit_test(the_undo_log_forgets_its_oldest_edits_and_keeps_the_rest_right),
        cmocka_unit_test(a_small_edit_does_not_have_a_full_world_tidied),
        cmocka_unit_test(an_edit_that_would_not_fit_is_refused_and_the_board_runs_on),
        cmocka_unit_test(one_address_cannot_take_the_memory_that_guests_share),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
