// What a board keeps besides cells: settings, people, saves and who edited what; and its budget.
#include "base/memory.h"
#include "rig.h"
#include "system/limits.h"

#include <stdio.h>

static const Reply *submit(Rig *rig, Command *command) {
    board_submit(rig->board, command);
    return rig_wait(rig, command);
}

RIG_TEST(settings_survive_a_kill_and_the_config_may_set_the_guests) {
    rig_open(rig);
    assert_true(rig->status.guests == ROLE_EDITOR && rig->status.chat);
    rig_do(rig, ADMIN, "clear,'rule':'B36/S23:T64,48'");
    rig_do(rig, ADMIN, "speed,'interval_ms':77,'generations_per_tick':3");
    rig_do(rig, ADMIN, "access,'guests':'viewer','chat':false");
    rig_do(rig, ADMIN, "start");
    assert_int_equal(rig->status_count, 5);
    Rule rule = rig->status.rule;

    rig_crash(rig);
    const Status *status = &rig->status;
    assert_true(status->running && status->interval_ms == 77 && status->generations_per_tick == 3);
    assert_true(status->guests == ROLE_VIEWER && !status->chat && status->epoch == 2);
    assert_true(rule_equal(&status->rule, &rule) && rule.grid.h == 48);

    rig->config.guests = ROLE_NONE;
    rig_restart(rig);
    rig_settle(rig);
    rig->config.guests = ABSENT;
    rig_crash(rig);
    assert_int_equal(status->guests, ROLE_NONE);
}

RIG_TEST(players_are_stored_once_they_edit_and_kept_up_to_date) {
    rig_open(rig);
    rig_do(rig, (Who){9, ROLE_EDITOR, 0}, "hello");
    rig_do(rig, BOB, "toggle,'x':0,'y':0");
    rig_do(rig, ANN, "toggle,'x':0,'y':0");
    Command *hello = rig_make_command(BOB, "hello");
    snprintf(hello->player.name, NAME_SIZE, "'); DROP TABLE players; --");
    hello->player.has_key = true;
    hello->player.key.bytes[31] = 7;
    Player bob = hello->player;
    submit(rig, hello);

    rig_crash(rig);
    People people = rig_people(rig);
    assert_int_equal(people.player_count, 2);
    assert_string_equal(people.first_player.name, bob.name);
    assert_true(people.first_player.has_key && people.first_player.color == bob.color);
    assert_memory_equal(&people.first_player.key, &bob.key, sizeof bob.key);
    assert_memory_equal(&people.first_player.address, &bob.address, sizeof bob.address);
    assert_true(people.last_player.id == ANN.id && !people.last_player.has_key);
}

RIG_TEST(only_the_latest_players_are_kept) {
    rig_close(rig_open(rig));
    folder_query(&rig->folder,
                 "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100010)"
                 " INSERT INTO players SELECT i, 'p', 1, x'', x'', i FROM n");
    People people = rig_people(rig_open(rig));
    assert_true(people.player_count == MAX_STORED_PLAYERS && people.first_player.id == 11);
    rig_settle(rig);
    assert_int_equal(folder_query(&rig->folder, "SELECT count(*) FROM players"),
                     MAX_STORED_PLAYERS);
}

static int64_t invite(Rig *rig) {
    Command *command = rig_make_command(ADMIN, "invite,'role':'operator'");
    Invite made = {.role = ROLE_OPERATOR, .label = "class", .token = {{1, 2}}, .time_ms = 5};
    command->invite = memory_copy(&made, sizeof made);
    return submit(rig, command)->created_id;
}

static void ban(Rig *rig, int64_t player, bool by_address) {
    Command *command = rig_make_command(ADMIN, "ban,'player':1");
    Ban made = {{.id = player, .name = "vandal"}, by_address, 6};
    command->ban = memory_copy(&made, sizeof made);
    assert_int_equal(submit(rig, command)->error.code, ERROR_NONE);
}

RIG_TEST(bans_and_invites_are_stored_and_no_id_is_used_again) {
    rig_open(rig);
    ban(rig, 7, false);
    ban(rig, 7, true);
    ban(rig, 8, false);
    rig_do(rig, ADMIN, "unban,'player':8");
    assert_refused(rig_ask(rig, ADMIN, "unban,'player':8"), ERROR_NOT_FOUND, "not banned");
    assert_int_equal(invite(rig), 1);
    assert_int_equal(invite(rig), 2);
    rig_do(rig, ADMIN, "revoke,'invite':2");
    assert_refused(rig_ask(rig, ADMIN, "revoke,'invite':2"), ERROR_NOT_FOUND, "no invite");

    rig_crash(rig);
    People people = rig_people(rig);
    assert_true(people.ban_count == 1 && people.ban.player.id == 7 && people.ban.by_address);
    assert_true(people.invite_count == 1 && people.invite.role == ROLE_OPERATOR);
    assert_true(people.invite.token.bytes[1] == 2 && people.invite.time_ms == 5);
    assert_int_equal(invite(rig), 3);
}

RIG_TEST(named_saves_stay_and_only_the_newest_automatic_ones_do) {
    rig_open(rig);
    rig_do(rig, ANN, "paste,'pattern':'3o!','x':0,'y':0");
    rig_do(rig, ADMIN, "save,'name':'before-clear-3'");
    assert_string_equal(rig_do(rig, ADMIN, "clear")->saved, "before-clear-3-2");
    const char *newest = NULL;
    for (int i = 0; i < MAX_AUTOMATIC_SAVES; i++)
        newest = rig_do(rig, ADMIN, "clear")->saved;

    const Reply *list = rig_do(rig, ADMIN, "saves");
    const SaveInfo *named = &list->saves[MAX_AUTOMATIC_SAVES];
    assert_int_equal(list->save_count, MAX_AUTOMATIC_SAVES + 1);
    assert_string_equal(list->saves[0].name, newest);
    assert_true(list->saves[0].automatic && !named->automatic && named->population == 3);
    assert_string_equal(named->rule, "B3/S23");

    rig_do(rig, ADMIN, "restore,'name':'before-clear-3'");
    rig_do(rig, ADMIN, "delete_save,'name':'before-clear-3'");
    assert_refused(rig_ask(rig, ADMIN, "delete_save,'name':'before-clear-3'"), ERROR_NOT_FOUND,
                   "no save");
    assert_refused(rig_ask(rig, ADMIN, "restore,'name':'before-clear-3'"), ERROR_NOT_FOUND,
                   "no save");
    rig_settle(rig);
    rig_crash(rig);
    assert_int_equal(rig_cell(rig, 0, 0), 2);
}

RIG_TEST(named_saves_have_a_limit) {
    rig_open(rig);
    for (int i = 0; i < MAX_NAMED_SAVES; i++)
        rig_do(rig, ADMIN, "save,'name':'%d'", i);
    assert_refused(rig_ask(rig, ADMIN, "save,'name':'more'"), ERROR_TOO_LARGE, "1000");
    rig_do(rig, ADMIN, "save,'name':'0'");
}

RIG_TEST(edits_tells_who_wrote_in_an_area_and_not_who_wrote_around_it) {
    rig_open(rig);
    int64_t first = rig_do(rig, BOB, "paste,'pattern':'3o!','x':5,'y':5")->seq;
    rig_do(rig, ADMIN, "step");
    for (int i = 0; i < 5000; i++)
        rig_send(rig, ANN, "set,'alive':[[0,0],[20,20]]");
    rig_do(rig, ANN, "sync");
    int64_t last = rig_do(rig, BOB, "erase,'x':4,'y':4,'w':3,'h':9")->seq;
    rig_do(rig, ADMIN, "rule,'rule':'B36/S23'");

    const Reply *found = rig_do(rig, ADMIN, "edits,'x':5,'y':5,'w':2,'h':2");
    assert_true(found->edit_count == 2 && found->editor_count == 1);
    assert_true(found->editors[0].edits == 2 && found->editors[0].first_seq == first);
    const EditInfo *edit = &found->edits[0];
    assert_true(edit->seq == last && edit->generation == 1 && edit->cells == 3 &&
                edit->time_ms > 0);
    assert_true(rect_equal(edit->bounds, (Rect){4, 4, 3, 9}));
    assert_string_equal(edit->kind, "erase");
    assert_string_equal(edit->name, "player-3");

    found = rig_do(rig, ADMIN, "edits,'player':2,'before':%d,'limit':3", (int)last - 1);
    assert_true(found->edit_count == 3 && found->edits[0].seq == last - 2);
    assert_true(found->editor_count == 1 && found->editors[0].edits == 4999);

    HistoryInfo history = rig_do(rig, ANN, "history")->history;
    assert_true(history.oldest_seq == 1 && history.last_edit_seq == last);
    rig_do(rig, ADMIN, "revert,'players':[3],'since':%d", (int)first + 1);
    assert_int_equal(rig_do(rig, ANN, "history")->history.last_edit_seq, last - 1);
    assert_int_equal(rig_do(rig, ADMIN, "edits,'player':3")->edit_count, 1);
    rig_do(rig, ADMIN, "clear");
    assert_int_equal(rig_do(rig, ANN, "history")->history.last_edit_seq, 0);
}

RIG_TEST(an_overview_is_fresh_when_stopped_and_at_most_half_a_second_old_when_running) {
    rig_open(rig);
    assert_int_equal(rig_do(rig, ANN, "overview")->overview->population, 0);
    rig_do(rig, ANN, "set,'alive':[[-1000,-1],[1000,1]]");
    const Overview *first = rig_do(rig, ANN, "overview")->overview;
    assert_true(first->colors[2] == 2 && rect_equal(first->bounds, (Rect){-1000, -1, 2001, 3}));
    assert_true(first->map.level == 4 && rect_equal(first->map.positions, (Rect){-1, -1, 2, 2}));
    assert_int_equal(chunk_get(&first->chunks[3], 62, 0), 2);

    rig_do(rig, ADMIN, "start");
    rig_pass(rig, 499 * MILLISECOND_NS);
    assert_int_equal(rig_do(rig, BOB, "overview")->overview->serial, first->serial);
    rig_pass(rig, MILLISECOND_NS);
    assert_int_equal(rig_do(rig, BOB, "overview")->overview->population, 0);
}

static int64_t file_bytes(const Rig *rig) {
    return folder_query(&rig->folder, "PRAGMA page_count") * 4096;
}

RIG_TEST(history_stays_within_its_budget_and_says_what_is_gone) {
    const int64_t budget = 512 * KIB;
    rig->config.max_history_bytes = budget;
    rig_open(rig);
    int64_t empty_bytes = file_bytes(rig);
    rig_do(rig, BOB, "toggle,'x':500,'y':0");
    rig_do(rig, ADMIN, "save,'name':'early'");
    int64_t most_bytes = 0;
    for (int round = 0; round < 100; round++) {
        for (int i = 0; i < 40; i++)
            rig_send(rig, ANN, "fill,'x':0,'y':0,'w':64,'h':64");
        rig_do(rig, ADMIN, "step");
        rig_settle(rig);
        most_bytes = number_max(most_bytes, file_bytes(rig) - empty_bytes);
    }
    assert_in_range(most_bytes, budget * 3 / 4, budget * 9 / 8);

    int oldest = (int)rig_do(rig, ANN, "history")->history.oldest_generation;
    char named[64];
    snprintf(named, sizeof named, "the oldest generation is %d,", oldest);
    assert_in_range(oldest, 75, 90);
    assert_refused(rig_ask(rig, ADMIN, "rewind,'generation':%d", oldest - 1), ERROR_OUT_OF_RANGE,
                   named);
    assert_refused(rig_ask(rig, ADMIN, "revert,'players':[3]"), ERROR_OUT_OF_RANGE, named);
    rig_do(rig, ADMIN, "rewind,'generation':%d", oldest);
    rig_do(rig, ADMIN, "revert,'players':[3],'since':3");
    rig_do(rig, ADMIN, "restore,'name':'early'");
    assert_int_equal(rig_cell(rig, 500, 0), 3);
}

RIG_TEST(checkpoints_are_thinned_before_any_history_goes) {
    rig->config.max_history_bytes = 64 * KIB;
    rig->readings_per_second = 23;
    rig_open(rig);
    rig_do(rig, ADMIN, "clear,'rule':'B1357/S1357:T127,127'");
    rig_do(rig, ANN, "fill,'x':-63,'y':-63,'w':127,'h':127");
    rig_do(rig, ADMIN, "step,'generations':6000");
    rig_settle(rig);
    assert_in_range(folder_query(&rig->folder, "SELECT max(id) FROM checkpoints"), 50, 6000);
    assert_in_range(folder_query(&rig->folder, "SELECT count(*) FROM checkpoints"), 15, 30);
    assert_int_equal(rig_do(rig, ANN, "history")->history.oldest_generation, 0);
    assert_true(
        folder_query(&rig->folder, "SELECT count(*) FROM checkpoints WHERE generation > 3000") >
        2 * folder_query(&rig->folder, "SELECT count(*) FROM checkpoints WHERE generation < 3000"));
}

// Its replay makes the old ones untrue, so without new ones the whole game would be one stretch.
RIG_TEST(a_long_revert_leaves_true_checkpoints_behind_it) {
    rig->readings_per_second = 23;
    rig_open(rig);
    rig_do(rig, ANN, "paste,'pattern':'" GLIDER "','x':0,'y':0");
    rig_do(rig, BOB, "erase,'x':0,'y':0,'w':1,'h':9");
    rig_do(rig, ADMIN, "step,'generations':2000");
    rig_do(rig, ADMIN, "revert,'players':[3]");
    assert_true(folder_query(&rig->folder, "SELECT count(*) FROM checkpoints") > 5);
    for (int cells = 499; cells > 0; cells -= 41) {
        rig_do(rig, ADMIN, "rewind,'generation':%d", 4 * cells);
        assert_true(rig_population(rig) == 5 && rig_cell(rig, cells, cells + 2) == 2);
    }
}

RIG_TEST(old_automatic_saves_go_to_fit_the_budget_but_never_the_newest) {
    rig->config.max_history_bytes = 96 * KIB;
    rig_open(rig);
    for (int side = 300; side <= 900; side += 300) {
        rig_do(rig, ADMIN, "fill,'x':0,'y':0,'w':%d,'h':%d", side, side);
        rig_do(rig, ADMIN, "clear");
        rig_settle(rig);
    }
    assert_int_equal(rig_do(rig, ADMIN, "saves")->save_count, 3);
    const char *newest = rig_do(rig, ADMIN, "clear")->saved;
    rig_settle(rig);
    const Reply *list = rig_do(rig, ADMIN, "saves");
    assert_int_equal(list->save_count, 1);
    assert_string_equal(list->saves[0].name, newest);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(settings_survive_a_kill_and_the_config_may_set_the_guests),
        cmocka_unit_test(players_are_stored_once_they_edit_and_kept_up_to_date),
        cmocka_unit_test(only_the_latest_players_are_kept),
        cmocka_unit_test(bans_and_invites_are_stored_and_no_id_is_used_again),
        cmocka_unit_test(named_saves_stay_and_only_the_newest_automatic_ones_do),
        cmocka_unit_test(named_saves_have_a_limit),
        cmocka_unit_test(edits_tells_who_wrote_in_an_area_and_not_who_wrote_around_it),
        cmocka_unit_test(
            an_overview_is_fresh_when_stopped_and_at_most_half_a_second_old_when_running),
        cmocka_unit_test(history_stays_within_its_budget_and_says_what_is_gone),
        cmocka_unit_test(checkpoints_are_thinned_before_any_history_goes),
        cmocka_unit_test(a_long_revert_leaves_true_checkpoints_behind_it),
        cmocka_unit_test(old_automatic_saves_go_to_fit_the_budget_but_never_the_newest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
