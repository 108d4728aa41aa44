// Changing the past of a running board, and finding out what to change.
#include "harness.h"
#include "system/limits.h"

#include <inttypes.h>

#define PASTE_GUN "paste,'pattern':'" GUN "','x':0,'y':0"

// The same edits but Ann's, on a board of their own.
typedef struct Pair {
    Harness *real, *without;
} Pair;

static void edit_both(Pair pair, int x) {
    const Result *made =
        harness_do(pair.real, BOB, "paste,'pattern':'" GLIDER "','x':%d,'y':30", x);
    int64_t behind = made->generation - harness_generation(pair.without);
    if (behind)
        harness_do(pair.without, ADMIN, "step,'generations':%" PRId64, behind);
    harness_do(pair.without, BOB, "paste,'pattern':'" GLIDER "','x':%d,'y':30", x);
}

static void assert_alike(Pair pair) {
    int64_t behind = harness_generation(pair.real) - harness_generation(pair.without);
    if (behind)
        harness_do(pair.without, ADMIN, "step,'generations':%" PRId64, behind);
    assert_int_equal(harness_hash(pair.real), harness_hash(pair.without));
}

static void assert_chases_a_running_board(Harness *harness, Who who, const char *request) {
    Pair pair = {harness_open_on_tiles(harness), harness_open(harness_create())};
    harness_do(harness, ANN, PASTE_GUN);
    harness_do(harness, ADMIN, "step,'generations':20000");
    harness_do(harness, ADMIN, "start");
    int64_t epoch = harness->status.epoch;

    const Command *rewrite = harness_send(harness, who, "%s", request);
    int edits = 0;
    for (; !harness_has_reply(harness, rewrite); edits++) {
        harness->now_ns += 250 * MILLISECOND_NS;
        edit_both(pair, 10 * edits);
    }
    assert_int_equal(rewrite->result.error.code, ERROR_NONE);
    assert_true(edits > 2 && harness->status.running && harness->status.epoch == epoch);
    assert_int_equal(harness_generation(harness), 20000 + edits);
    assert_alike(pair);
    harness_crash(harness);
    assert_alike(pair);
    harness_destroy(pair.without);
}

HARNESS_TEST(a_retract_takes_in_the_ticks_and_edits_that_come_while_it_replays) {
    assert_chases_a_running_board(harness, ANN, "retract");
}

HARNESS_TEST(so_does_a_live_revert_and_it_sets_the_old_line_aside) {
    assert_chases_a_running_board(harness, ADMIN, "revert,'players':[2],'live':true");
    harness_do(harness, ADMIN, "restore,'name':'%s'",
               harness_do(harness, ADMIN, "saves")->saves[0].name);
    assert_int_equal(harness_do(harness, ADMIN, "edits,'player':2")->count, 1);
}

HARNESS_TEST(a_stroke_is_retracted_as_one_also_after_a_rewind_and_others_keep_their_undo) {
    harness_open(harness);
    harness_do(harness, ANN, "set,'alive':[[0,0],[1,0]]");
    harness_do(harness, ANN, "set,'alive':[[0,1],[1,1]]");
    harness_do(harness, ADMIN, "step,'generations':5");
    harness->now_ns += 3600 * SECOND_NS;
    assert_refused(harness_ask(harness, ANN, "retract"), ERROR_OUT_OF_RANGE, "too far back");
    harness_do(harness, ADMIN, "rewind,'generation':0");
    harness_do(harness, BOB, "toggle,'x':9,'y':9");

    assert_refused(harness_ask(harness, BOB, "retract,'seq':2"), ERROR_FORBIDDEN, "of yours");
    assert_int_equal(harness_do(harness, ANN, "retract,'seqs':[3,2]")->seqs.count, 2);
    assert_refused(harness_ask(harness, ANN, "retract,'seq':2"), ERROR_CONFLICT, "still standing");
    harness_do(harness, BOB, "undo");
    assert_int_equal(harness_population(harness), 0);
    harness_restart(harness);
    assert_refused(harness_ask(harness, BOB, "reinstate,'seq':2"), ERROR_FORBIDDEN, "of yours");
    harness_do(harness, ANN, "reinstate,'seqs':[2,3]");
    assert_int_equal(harness_population(harness), 4);
}

HARNESS_TEST(a_retract_may_not_change_a_locked_area_even_from_afar) {
    harness_open(harness);
    harness_do(harness, ANN, "paste,'pattern':'" GLIDER "','x':0,'y':0");
    harness_do(harness, ADMIN, "step,'generations':80");
    harness_do(harness, ADMIN, "lock,'x':15,'y':15,'w':10,'h':10");
    assert_refused(harness_ask(harness, ANN, "retract"), ERROR_FORBIDDEN, "is locked");
    assert_int_equal(harness_population(harness), 5);
    harness_do(harness, ADMIN, "step,'generations':80");
    harness_do(harness, ANN, "retract");
}

HARNESS_TEST(the_reverted_cannot_reinstate_and_the_banned_cannot_retract) {
    harness_open(harness);
    harness_do(harness, ANN, "toggle,'x':0,'y':0");
    harness_do(harness, BOB, "toggle,'x':5,'y':0");
    harness_do(harness, BOB, "retract");
    harness_do(harness, ANN, "retract");
    harness_do(harness, ADMIN, "revert,'players':[3]");
    assert_refused(harness_ask(harness, BOB, "reinstate"), ERROR_CONFLICT, "retracted");
    harness_do(harness, ANN, "reinstate");
    harness_do(harness, ADMIN, "ban,'player':2");
    assert_refused(harness_ask(harness, ANN, "retract"), ERROR_FORBIDDEN, "banned");
}

HARNESS_TEST(a_retract_that_cannot_catch_up_is_refused_and_charged_all_the_same) {
    harness->cell_rate = DEFAULT_CELL_RATE;
    harness_open_on_tiles(harness);
    harness_do(harness, ADMIN, PASTE_GUN);
    harness_do(harness, ANN, "toggle,'x':-9,'y':-9");
    harness_do(harness, ADMIN, "step,'generations':8000");
    uint64_t before = harness_hash(harness);
    harness->readings_per_second = 5;
    assert_refused(harness_ask(harness, ANN, "retract"), ERROR_TOO_LARGE, "cannot catch up");
    harness->readings_per_second = 0;
    assert_refused(harness_ask(harness, ANN, "retract"), ERROR_RATE_LIMITED, "");
    assert_int_equal(harness_hash(harness), before);
}

HARNESS_TEST(retracting_and_reinstating_cost_what_the_edit_did) {
    harness->cell_rate = DEFAULT_CELL_RATE;
    harness_open(harness);
    harness_do(harness, ANN, "fill,'x':0,'y':0,'w':300,'h':300");
    harness_do(harness, ANN, "retract");
    assert_refused(harness_ask(harness, ANN, "reinstate"), ERROR_RATE_LIMITED, "");
}

HARNESS_TEST(a_revert_points_out_the_repair_that_would_wreck_what_it_brings_back) {
    harness_open(harness);
    harness_do(harness, ANN, PASTE_GUN);
    harness_do(harness, ADMIN, "step,'generations':100");
    uint64_t unspoilt = harness_hash(harness);
    harness_do(harness, ADMIN, "rewind,'generation':10");
    harness_do(harness, BOB, "erase,'x':0,'y':0,'w':40,'h':12");
    harness_do(harness, ADMIN, "step,'generations':17");
    int64_t repair = harness_do(harness, ANN, PASTE_GUN)->seq;
    int64_t apart = harness_do(harness, ANN, "toggle,'x':-50,'y':0")->seq;
    harness_do(harness, ADMIN, "step,'generations':73");
    uint64_t repaired = harness_hash(harness);

    const Result *preview = harness_do(harness, ADMIN, "revert,'players':[3],'preview':true");
    assert_true(preview->conflicts.count == 1 && preview->conflicts.items[0] == repair);
    assert_true(preview->edits[0].is_repair && preview->seq == apart);
    assert_int_equal(preview->before->population, harness_population(harness));
    assert_int_equal(harness_hash(harness), repaired);

    const Result *done =
        harness_do(harness, ADMIN, "revert,'players':[3],'seqs':[%" PRId64 "]", repair);
    assert_true(done->conflicts.count == 0 && done->dropped->count == 2);
    assert_int_equal(harness_hash(harness), unspoilt);
}

HARNESS_TEST(causes_finds_the_glider_that_wrecked_a_gun_among_its_builders_edits) {
    harness_open(harness);
    harness_do(harness, ANN, PASTE_GUN);
    int64_t glider = harness_do(harness, BOB, "paste,'pattern':'" GLIDER "','x':-2,'y':-13")->seq;
    harness_do(harness, BOB, "paste,'pattern':'" BLOCK "','x':5000,'y':0");
    for (int i = 0; i < MAX_CAUSES_TRIED + 10; i++)
        harness_do(harness, ANN, "toggle,'x':-5,'y':4");
    harness_do(harness, ADMIN, "step,'generations':200");

    const Result *found = harness_do(harness, ADMIN, "causes,'x':0,'y':0,'w':36,'h':9");
    assert_true(found->count == 1 && found->edits[0].seq == glider);
    assert_string_equal(found->edits[0].name, "player-3");
    assert_int_equal(*found->untried, 11);
}

HARNESS_TEST(a_live_revert_that_only_falls_behind_is_refused) {
    harness_open_on_tiles(harness);
    harness_do(harness, ANN, PASTE_GUN);
    harness_do(harness, BOB, "erase,'x':0,'y':0,'w':40,'h':12");
    harness_do(harness, ADMIN, "speed,'interval_ms':0");
    harness_do(harness, ADMIN, "start");
    harness_pass(harness, SECOND_NS);
    harness->readings_per_second = 7;
    assert_refused(harness_ask(harness, ADMIN, "revert,'players':[3],'live':true"), ERROR_TOO_LARGE,
                   "cannot catch up");
}

HARNESS_TEST(an_admin_does_not_wait_for_retractions_and_they_reorder_nobodys_requests) {
    harness_open_on_tiles(harness);
    harness_do(harness, ADMIN, "paste,'pattern':'" GLIDER "','x':0,'y':0");
    harness_do(harness, ANN, "toggle,'x':-9,'y':-9");
    harness_do(harness, OPERATOR, "toggle,'x':-19,'y':-9");
    harness_do(harness, ADMIN, "step,'generations':12000000");
    const Command *retracts[] = {harness_send(harness, ANN, "retract"),
                                 harness_send(harness, OPERATOR, "retract")};
    harness_turn(harness);
    harness->now_ns += SECOND_NS;
    harness_turn(harness);

    const Command *paste = harness_send(harness, BOB, "paste,'pattern':'2000o!','x':0,'y':-99");
    assert_int_equal(harness_do(harness, BOB, "history")->history->last_edit_seq, 5);
    assert_true(harness_has_reply(harness, paste) && !harness_has_reply(harness, retracts[0]));
    harness_do(harness, ADMIN, "clear");
    for (size_t i = 0; i < ARRAY_LENGTH(retracts); i++)
        assert_refused(harness_wait(harness, retracts[i]), ERROR_CANCELLED, "gone first");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_retract_takes_in_the_ticks_and_edits_that_come_while_it_replays),
        cmocka_unit_test(so_does_a_live_revert_and_it_sets_the_old_line_aside),
        cmocka_unit_test(
            a_stroke_is_retracted_as_one_also_after_a_rewind_and_others_keep_their_undo),
        cmocka_unit_test(a_retract_may_not_change_a_locked_area_even_from_afar),
        cmocka_unit_test(the_reverted_cannot_reinstate_and_the_banned_cannot_retract),
        cmocka_unit_test(a_retract_that_cannot_catch_up_is_refused_and_charged_all_the_same),
        cmocka_unit_test(retracting_and_reinstating_cost_what_the_edit_did),
        cmocka_unit_test(a_revert_points_out_the_repair_that_would_wreck_what_it_brings_back),
        cmocka_unit_test(causes_finds_the_glider_that_wrecked_a_gun_among_its_builders_edits),
        cmocka_unit_test(a_live_revert_that_only_falls_behind_is_refused),
        cmocka_unit_test(an_admin_does_not_wait_for_retractions_and_they_reorder_nobodys_requests),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
