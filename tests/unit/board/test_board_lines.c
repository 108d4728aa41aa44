// Lines of history: what going back sets aside, who may return to it, and what the budget keeps.
#include "board/history/retraction.h"
#include "harness.h"
#include "system/limits.h"

#include <inttypes.h>

static const SaveInfo *find_save(Harness *harness, const char *name) {
    const Result *list = harness_do(harness, ADMIN, "saves");
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->saves[i].name, name) == 0)
            return &list->saves[i];
    return NULL;
}

static int64_t count_rows(Harness *harness, const char *query) {
    harness_settle(harness);
    return folder_query(&harness->folder, query);
}

HARNESS_TEST(a_step_back_says_whose_edit_it_drops_and_its_operator_can_take_it_back) {
    harness_open(harness);
    harness_do(harness, OPERATOR, "step");
    harness_do(harness, ANN, "paste,'pattern':'" BLOCK "','x':0,'y':0");

    const Result *preview = harness_do(harness, OPERATOR, "rewind,'generation':0,'preview':true");
    assert_true(preview->dropped->count == 1 && !preview->saved.length);
    assert_int_equal(harness_population(harness), 4);

    const char *saved = harness_do(harness, OPERATOR, "rewind,'generation':0")->saved.data;
    const Replaced *told = &harness->replaced;
    assert_true(told->by.id == OPERATOR.id && told->generation == 0 && told->dropped.count == 1);
    assert_string_equal(told->kind, "rewind");
    assert_string_equal(told->dropped.authors[0].name, "player-2");

    Who other = {5, ROLE_OPERATOR, 0};
    assert_refused(harness_ask(harness, other, "restore,'name':'%s'", saved), ERROR_FORBIDDEN,
                   "own");
    assert_refused(harness_ask(harness, other, "peek,'name':'%s'", saved), ERROR_FORBIDDEN, "own");
    assert_int_equal(harness_do(harness, other, "timeline")->count, 0);
    assert_int_equal(harness_do(harness, OPERATOR, "timeline")->count, 1);
    harness_crash(harness);
    harness_do(harness, OPERATOR, "restore,'name':'before-rewind-3'");
    assert_true(harness_population(harness) == 4 && harness_generation(harness) == 1);
}

HARNESS_TEST(an_operator_cannot_go_back_past_what_an_admin_has_done) {
    harness_open(harness);
    harness_do(harness, BOB, "paste,'pattern':'" BLOCK "','x':0,'y':0");
    harness_do(harness, OPERATOR, "step");
    const char *saved = harness_do(harness, OPERATOR, "rewind,'generation':0")->saved.data;
    harness_do(harness, ADMIN, "rewind,'seq':1");
    assert_refused(harness_ask(harness, OPERATOR, "restore,'name':'%s'", saved), ERROR_FORBIDDEN,
                   "until an admin");
    harness_do(harness, ADMIN, "restore,'name':'%s'", saved);
}

HARNESS_TEST(a_restored_game_knows_who_edited_it_and_can_be_reverted) {
    harness_open(harness);
    harness_do(harness, ANN, "paste,'pattern':'" GUN "','x':0,'y':0");
    harness_do(harness, ADMIN, "step,'generations':90");
    uint64_t unspoilt = harness_hash(harness);
    harness_do(harness, ADMIN, "rewind,'generation':40");
    harness_do(harness, BOB, "erase,'x':0,'y':0,'w':20,'h':9");
    harness_do(harness, ADMIN, "step,'generations':50");
    const char *saved = harness_do(harness, ADMIN, "clear")->saved.data;
    harness_do(harness, BOB, "toggle,'x':0,'y':0");

    assert_int_equal(harness_do(harness, ADMIN, "restore,'name':'%s'", saved)->dropped->count, 1);
    const Result *found = harness_do(harness, ADMIN, "edits,'player':3");
    assert_int_equal(found->count, 1);
    assert_string_equal(found->edits[0].kind, "erase");
    harness_do(harness, ADMIN, "revert,'players':[3]");
    assert_int_equal(harness_hash(harness), unspoilt);
}

HARNESS_TEST(a_replaced_save_is_kept_under_a_name_that_can_be_asked_for) {
    char name[NAME_SIZE] = "";
    for (int i = 0; i < NAME_MAX_CHARACTERS; i++)
        memcpy(name + strlen(name), "é", sizeof "é");
    harness_open(harness);
    harness_do(harness, ANN, "paste,'pattern':'" BLOCK "','x':0,'y':0");
    assert_null(harness_do(harness, ADMIN, "save,'name':'%s'", name)->saved.data);
    harness_do(harness, ANN, "toggle,'x':9,'y':9");
    const char *first = harness_do(harness, ADMIN, "save,'name':'%s'", name)->saved.data;
    const char *second = harness_do(harness, ADMIN, "save,'name':'%s'", name)->saved.data;
    assert_true(find_save(harness, first)->automatic &&
                find_save(harness, second)->population == 5);
    harness_do(harness, ADMIN, "restore,'name':'%s'", first);
    assert_int_equal(harness_population(harness), 4);
}

static void assert_small_steps_spare_the_rest(Harness *harness, int rounds) {
    harness_open(harness);
    harness_do(harness, ADMIN, "save,'name':'mine'");
    const char *replaced = harness_do(harness, ADMIN, "save,'name':'mine'")->saved.data;
    harness_do(harness, ANN, "paste,'pattern':'" GLIDER "','x':0,'y':0");
    harness_do(harness, ADMIN, "step,'generations':8");
    const char *game =
        harness_do(harness, ADMIN, "clear,'rule':'B1357/S1357:T127,127'")->saved.data;
    harness_do(harness, ANN, "fill,'x':-63,'y':-63,'w':127,'h':127");
    for (int i = 0; i < rounds; i++) {
        harness_do(harness, OPERATOR, "step");
        harness_do(harness, BOB, "toggle,'x':0,'y':0");
        const char *saved = harness_do(harness, OPERATOR, "rewind,'generation':0")->saved.data;
        if (i % 2)
            harness_do(harness, OPERATOR, "restore,'name':'%s'", saved);
        harness_settle(harness);
    }
    assert_in_range(harness_do(harness, ADMIN, "saves")->count, 4, rounds);
    assert_non_null(find_save(harness, replaced));
    harness_do(harness, ADMIN, "restore,'name':'%s'", game);
    harness_do(harness, ADMIN, "rewind,'generation':4");
    assert_int_equal(harness_population(harness), 5);
}

HARNESS_TEST(small_steps_back_push_no_game_and_no_replaced_save_out_of_their_number) {
    assert_small_steps_spare_the_rest(harness, MAX_AUTOMATIC_SAVES + 10);
}

HARNESS_TEST(small_steps_back_push_no_game_and_no_replaced_save_out_of_the_budget) {
    harness->config.max_history_bytes = 48 * KIB;
    assert_small_steps_spare_the_rest(harness, 40);
}

HARNESS_TEST(lines_share_their_past_and_what_only_one_holds_goes_with_it) {
    harness_open(harness);
    for (int i = 0; i < 100; i++)
        harness_send(harness, ANN, "toggle,'x':%d,'y':0", 3 * i);
    harness_do(harness, ANN, "sync");
    const char *saved[5];
    for (size_t i = 0; i < ARRAY_LENGTH(saved); i++) {
        harness_do(harness, ADMIN, "step");
        harness_do(harness, BOB, "toggle,'x':0,'y':9");
        saved[i] = harness_do(harness, ADMIN, "rewind,'generation':0")->saved.data;
    }
    assert_int_equal(count_rows(harness, "SELECT count(*) FROM journal WHERE is_edit"), 105);
    for (size_t i = 0; i < ARRAY_LENGTH(saved); i++)
        harness_do(harness, ADMIN, "delete_save,'name':'%s'", saved[i]);
    assert_int_equal(count_rows(harness, "SELECT count(*) FROM journal WHERE is_edit"), 100);
    assert_int_equal(count_rows(harness, "SELECT length(entries) FROM lines"), sizeof(int64_t[2]));

    harness_do(harness, ADMIN, "delete_save,'name':'%s'",
               harness_do(harness, ADMIN, "clear")->saved.data);
    assert_int_equal(count_rows(harness, "SELECT count(*) FROM journal"), 1);
    assert_int_equal(count_rows(harness, "SELECT count(*) FROM images"), 1);
}

HARNESS_TEST(the_newest_line_set_aside_does_not_keep_the_present_from_fitting_its_budget) {
    harness->config.max_history_bytes = 256 * KIB;
    harness_open(harness);
    harness_do(harness, ADMIN, "restore,'name':'%s'",
               harness_do(harness, ADMIN, "clear")->saved.data);
    for (int i = 0; i < 400; i++) {
        harness_do(harness, ANN, "fill,'x':0,'y':0,'w':128,'h':128");
        harness_settle(harness);
    }
    assert_in_range(count_rows(harness, "SELECT sum(length(writes)) FROM journal"), 1, 256 * KIB);
}

HARNESS_TEST(the_timeline_gathers_many_edits_into_few_marks) {
    harness_open(harness);
    int64_t last = 0;
    for (int generation = 0; generation < 3; generation++) {
        for (int i = 1; i < MAX_MARKS; i++)
            harness_send(harness, ANN, "toggle,'x':%d,'y':0", 3 * i);
        last = harness_do(harness, ANN, "toggle,'x':0,'y':0")->seq;
        harness_do(harness, ADMIN, "step");
    }
    const Result *timeline = harness_do(harness, OPERATOR, "timeline");
    int64_t edits = 0;
    for (size_t i = 0; i < timeline->mark_count; i++)
        edits += timeline->marks[i].edits;
    const EditInfo *newest = &timeline->marks[timeline->mark_count - 1].last;
    assert_in_range(timeline->mark_count, MAX_MARKS / 2, MAX_MARKS);
    assert_int_equal(edits, 3 * MAX_MARKS);
    assert_true(timeline->marks[0].first_generation == 0 && newest->generation == 2);
    assert_true(newest->seq == last && newest->color == 2);
}

HARNESS_TEST(retractions_leave_the_line_and_the_journal_short) {
    harness_open(harness);
    int edits = 2 * (MAX_RETRACTED_RUNS + MAX_RETRACTED_EDITS);
    for (int i = 0; i < edits; i++)
        harness_send(harness, ANN, "toggle,'x':%d,'y':0", 3 * i);
    for (int seq = 2; seq < edits + 2;) {
        Buffer seqs = {0};
        for (int i = 0; i < MAX_RETRACTED_EDITS; i++, seq += 2)
            buffer_printf(&seqs, ",%d", seq);
        harness_do(harness, ANN, "retract,'seqs':[%s]", seqs.data + 1);
        buffer_free(&seqs);
    }
    assert_in_range(count_rows(harness, "SELECT length(entries) / 16 FROM lines"), 1,
                    MAX_RETRACTED_RUNS + 2);
    assert_int_equal(count_rows(harness, "SELECT count(*) FROM journal WHERE kind = 'retract'"), 1);
    harness_crash(harness);
    assert_int_equal(harness_population(harness), edits / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_back_says_whose_edit_it_drops_and_its_operator_can_take_it_back),
        cmocka_unit_test(an_operator_cannot_go_back_past_what_an_admin_has_done),
        cmocka_unit_test(a_restored_game_knows_who_edited_it_and_can_be_reverted),
        cmocka_unit_test(a_replaced_save_is_kept_under_a_name_that_can_be_asked_for),
        cmocka_unit_test(small_steps_back_push_no_game_and_no_replaced_save_out_of_their_number),
        cmocka_unit_test(small_steps_back_push_no_game_and_no_replaced_save_out_of_the_budget),
        cmocka_unit_test(lines_share_their_past_and_what_only_one_holds_goes_with_it),
        cmocka_unit_test(
            the_newest_line_set_aside_does_not_keep_the_present_from_fitting_its_budget),
        cmocka_unit_test(the_timeline_gathers_many_edits_into_few_marks),
        cmocka_unit_test(retractions_leave_the_line_and_the_journal_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
