// What a board keeps besides cells: settings, people, saves and who edited what; and its budget.
#include "base/memory.h"
#include "harness.h"
#include "protocol/packed.h"
#include "store/roster.h"
#include "system/limits.h"
#include "system/secret.h"

#include <stdio.h>

static const Result *submit(Harness *harness, Command *command) {
    channel_send_command(harness->channel, command);
    return harness_wait(harness, command);
}

HARNESS_TEST(settings_survive_a_kill_and_the_config_may_set_the_guests) {
    harness_open(harness);
    assert_true(harness->status.guests == ROLE_EDITOR && harness->status.chat);
    harness_do(harness, ADMIN, "clear,'rule':'B36/S23:T64,48'");
    harness_do(harness, ADMIN, "speed,'interval_ms':77,'generations_per_tick':3");
    harness_do(harness, ADMIN, "access,'guests':'viewer','chat':false");
    harness_do(harness, ADMIN, "start");
    assert_int_equal(harness->status_count, 5);
    Rule rule = harness->status.rule;

    harness_crash(harness);
    const Status *status = &harness->status;
    assert_true(status->running && status->interval_ms == 77 && status->generations_per_tick == 3);
    assert_true(status->guests == ROLE_VIEWER && !status->chat && status->epoch == 2);
    assert_true(rule_equal(&status->rule, &rule) && rule.grid.h == 48);

    harness->config.guests = ROLE_NONE;
    harness_restart(harness);
    harness_settle(harness);
    harness->config.guests = ABSENT;
    harness_crash(harness);
    assert_int_equal(status->guests, ROLE_NONE);
}

HARNESS_TEST(players_are_stored_once_they_edit_and_kept_up_to_date) {
    harness_open(harness);
    harness_do(harness, (Who){9, ROLE_EDITOR, 0}, "hello");
    harness_do(harness, BOB, "toggle,'x':0,'y':0");
    harness_do(harness, ANN, "toggle,'x':0,'y':0");
    Command *hello = harness_make_command(BOB, "hello");
    snprintf(hello->player.name, NAME_SIZE, "'); DROP TABLE players; --");
    hello->player.has_key = true;
    hello->player.key.bytes[31] = 7;
    Player bob = hello->player;
    submit(harness, hello);

    harness_crash(harness);
    People people = harness_people(harness);
    assert_int_equal(people.player_count, 2);
    assert_string_equal(people.first_player.name, bob.name);
    assert_true(people.first_player.has_key && people.first_player.color == bob.color);
    assert_memory_equal(&people.first_player.key, &bob.key, sizeof bob.key);
    assert_memory_equal(&people.first_player.address, &bob.address, sizeof bob.address);
    assert_true(people.last_player.id == ANN.id && !people.last_player.has_key);
}

HARNESS_TEST(only_the_latest_players_are_kept) {
    harness_close(harness_open(harness));
    Error error;
    Store *store = store_open(harness->folder.text, GIB, &error);
    store_begin(store);
    for (int id = 1; id <= MAX_STORED_PLAYERS + 10; id++)
        store_put_player(store, &(Player){.id = id, .name = "p", .color = 1}, id);
    assert_true(store_commit(store, &error));
    store_close(store, true);
    People people = harness_people(harness_open(harness));
    assert_true(people.player_count == MAX_STORED_PLAYERS && people.first_player.id == 11);
    harness_settle(harness);
    assert_int_equal(folder_query(&harness->folder, "SELECT count(*) FROM players"),
                     MAX_STORED_PLAYERS);
}

static const Result *invite(Harness *harness) {
    return harness_do(harness, ADMIN, "invite,'role':'operator','label':'class'");
}

HARNESS_TEST(bans_and_invites_are_stored_and_no_id_is_used_again) {
    harness_open(harness);
    harness_do(harness, ADMIN, "ban,'player':7");
    harness_do(harness, ADMIN, "ban,'player':7,'address':true");
    harness_do(harness, ADMIN, "ban,'player':8");
    harness_do(harness, ADMIN, "unban,'player':8");
    assert_refused(harness_ask(harness, ADMIN, "unban,'player':8"), ERROR_NOT_FOUND, "not banned");
    const Result *first = invite(harness);
    Digest token = secret_digest(first->token.data);
    assert_int_equal(first->invite, 1);
    assert_int_equal(invite(harness)->invite, 2);
    harness_do(harness, ADMIN, "revoke,'invite':2");
    assert_refused(harness_ask(harness, ADMIN, "revoke,'invite':2"), ERROR_NOT_FOUND, "no invite");

    harness_crash(harness);
    People people = harness_people(harness);
    assert_true(people.ban_count == 1 && people.ban.player.id == 7 && people.ban.by_address);
    assert_true(people.invite_count == 1 && people.invite.role == ROLE_OPERATOR);
    assert_true(secret_equal(&people.invite.token, &token) && people.invite.time_ms > 0);
    assert_int_equal(invite(harness)->invite, 3);
}

HARNESS_TEST(named_saves_stay_and_only_the_newest_automatic_ones_do) {
    harness_open(harness);
    harness_do(harness, ANN, "paste,'pattern':'3o!','x':0,'y':0");
    harness_do(harness, ADMIN, "save,'name':'before-clear-3'");
    assert_string_equal(harness_do(harness, ADMIN, "clear")->saved.data, "before-clear-3-2");
    const char *newest = NULL;
    for (int i = 0; i < MAX_AUTOMATIC_SAVES; i++)
        newest = harness_do(harness, ADMIN, "clear")->saved.data;

    const Result *list = harness_do(harness, ADMIN, "saves");
    const SaveInfo *named = &list->saves[MAX_AUTOMATIC_SAVES];
    assert_int_equal(list->count, MAX_AUTOMATIC_SAVES + 1);
    assert_string_equal(list->saves[0].name, newest);
    assert_true(list->saves[0].automatic && !named->automatic && named->population == 3);
    assert_string_equal(named->rule, "B3/S23");

    harness_do(harness, ADMIN, "restore,'name':'before-clear-3'");
    harness_do(harness, ADMIN, "delete_save,'name':'before-clear-3'");
    assert_refused(harness_ask(harness, ADMIN, "delete_save,'name':'before-clear-3'"),
                   ERROR_NOT_FOUND, "no save");
    assert_refused(harness_ask(harness, ADMIN, "restore,'name':'before-clear-3'"), ERROR_NOT_FOUND,
                   "no save");
    harness_settle(harness);
    harness_crash(harness);
    assert_int_equal(harness_cell(harness, 0, 0), 2);
}

// It takes back an edit, and then many generations one by one, as the page's Step back does.
static void assert_stepping_back_spares_other_saves(Harness *harness, size_t most_saves) {
    harness_do(harness, ANN, "paste,'pattern':'3o!','x':0,'y':0");
    const char *cleared =
        harness_do(harness, ADMIN, "clear,'rule':'B1357/S1357:T127,127'")->saved.data;
    harness_do(harness, ANN, "fill,'x':-63,'y':-63,'w':127,'h':127");
    harness_do(harness, ADMIN, "step,'generations':30");
    harness_do(harness, BOB, "toggle,'x':0,'y':0");
    const char *edited = harness_do(harness, ADMIN, "rewind,'generation':29")->saved.data;
    const char *newest = NULL;
    for (int generation = 28; generation >= 0; generation--) {
        newest = harness_do(harness, ADMIN, "rewind,'generation':%d", generation)->saved.data;
        harness_settle(harness);
    }
    const Result *list = harness_do(harness, ADMIN, "saves");
    assert_in_range(list->count, 3, most_saves);
    assert_string_equal(list->saves[0].name, newest);
    assert_true(list->saves[0].automatic);
    assert_string_equal(list->saves[list->count - 2].name, edited);
    assert_string_equal(list->saves[list->count - 1].name, cleared);
}

HARNESS_TEST(stepping_back_does_not_push_other_saves_out_of_their_number) {
    assert_stepping_back_spares_other_saves(harness_open(harness), MAX_AUTOMATIC_SAVES);
}

HARNESS_TEST(stepping_back_does_not_push_other_saves_out_of_the_budget) {
    harness->config.max_history_bytes = 24 * KIB;
    assert_stepping_back_spares_other_saves(harness_open(harness), 12); // of 2 KiB each
}

HARNESS_TEST(named_saves_have_a_limit) {
    harness_open(harness);
    for (int i = 0; i < MAX_NAMED_SAVES; i++)
        harness_do(harness, ADMIN, "save,'name':'%d'", i);
    assert_refused(harness_ask(harness, ADMIN, "save,'name':'more'"), ERROR_TOO_LARGE, "1000");
    harness_do(harness, ADMIN, "save,'name':'0'");
}

HARNESS_TEST(edits_tells_who_wrote_in_an_area_and_not_who_wrote_around_it) {
    harness_open(harness);
    int64_t first = harness_do(harness, BOB, "paste,'pattern':'3o!','x':5,'y':5")->seq;
    harness_do(harness, ADMIN, "step");
    for (int i = 0; i < 5000; i++)
        harness_send(harness, ANN, "set,'alive':[[0,0],[20,20]]");
    harness_do(harness, ANN, "sync");
    int64_t last = harness_do(harness, BOB, "erase,'x':4,'y':4,'w':3,'h':9")->seq;
    harness_do(harness, ADMIN, "rule,'rule':'B36/S23'");

    const Result *found = harness_do(harness, ADMIN, "edits,'x':5,'y':5,'w':2,'h':2");
    assert_true(found->count == 2 && found->editor_count == 1);
    assert_true(found->editors[0].edits == 2 && found->editors[0].first_seq == first);
    const EditInfo *edit = &found->edits[0];
    assert_true(edit->seq == last && edit->generation == 1 && edit->cells == 3 &&
                edit->time_ms > 0);
    assert_true(rect_equal(edit->bounds, (Rect){4, 4, 3, 9}));
    assert_string_equal(edit->kind, "erase");
    assert_string_equal(edit->name, "player-3");

    found = harness_do(harness, ADMIN, "edits,'player':2,'before':%d,'limit':3", (int)last - 1);
    assert_true(found->count == 3 && found->edits[0].seq == last - 2);
    assert_true(found->editor_count == 1 && found->editors[0].edits == 4999);

    HistoryInfo history = *harness_do(harness, ANN, "history")->history;
    assert_true(history.oldest_seq == 1 && history.last_edit_seq == last);
    harness_do(harness, ADMIN, "revert,'players':[3],'since':%d", (int)first + 1);
    assert_int_equal(harness_do(harness, ANN, "history")->history->last_edit_seq, last - 1);
    assert_int_equal(harness_do(harness, ADMIN, "edits,'player':3")->count, 1);
    harness_do(harness, ADMIN, "clear");
    assert_int_equal(harness_do(harness, ANN, "history")->history->last_edit_seq, 0);
}

HARNESS_TEST(an_overview_is_fresh_when_stopped_and_at_most_half_a_second_old_when_running) {
    harness_open(harness);
    assert_int_equal(harness_do(harness, ANN, "overview")->overview->map.population, 0);
    harness_do(harness, ANN, "set,'alive':[[-1000,-1],[1000,1]]");
    const Overview *first = harness_do(harness, ANN, "overview")->overview;
    assert_true(first->colors[2] == 2 && rect_equal(first->bounds, (Rect){-1000, -1, 2001, 3}));
    Chunk east = {0};
    Buffer text = {0};
    chunk_set(&east, 62, 0, 2);
    packed_write_chunk(&text, (Point){0, 0}, NULL, &east);
    assert_int_equal(first->map.view.level, 4);
    assert_contains(first->map.chunks.data, text.data);
    buffer_free(&text);

    harness_do(harness, ADMIN, "start");
    harness_pass(harness, 499 * MILLISECOND_NS);
    assert_int_equal(harness_do(harness, BOB, "overview")->overview->map.population, 2);
    harness_pass(harness, MILLISECOND_NS);
    assert_int_equal(harness_do(harness, BOB, "overview")->overview->map.population, 0);
}

static int64_t file_bytes(const Harness *harness) {
    return folder_query(&harness->folder, "PRAGMA page_count") * 4096;
}

HARNESS_TEST(history_stays_within_its_budget_and_says_what_is_gone) {
    const int64_t budget = 512 * KIB;
    harness->config.max_history_bytes = budget;
    harness_open(harness);
    int64_t empty_bytes = file_bytes(harness);
    harness_do(harness, BOB, "toggle,'x':500,'y':0");
    harness_do(harness, ADMIN, "save,'name':'early'");
    int64_t most_bytes = 0;
    for (int round = 0; round < 100; round++) {
        for (int i = 0; i < 40; i++)
            harness_send(harness, ANN, "fill,'x':0,'y':0,'w':64,'h':64");
        harness_do(harness, ADMIN, "step");
        harness_settle(harness);
        most_bytes = number_max(most_bytes, file_bytes(harness) - empty_bytes);
    }
    assert_in_range(most_bytes, budget * 3 / 4, budget * 9 / 8);

    int oldest = (int)harness_do(harness, ANN, "history")->history->oldest_generation;
    char named[64];
    snprintf(named, sizeof named, "the oldest generation is %d,", oldest);
    assert_in_range(oldest, 75, 90);
    assert_refused(harness_ask(harness, ADMIN, "rewind,'generation':%d", oldest - 1),
                   ERROR_OUT_OF_RANGE, named);
    assert_refused(harness_ask(harness, ADMIN, "revert,'players':[3]"), ERROR_OUT_OF_RANGE, named);
    harness_do(harness, ADMIN, "rewind,'generation':%d", oldest);
    harness_do(harness, ADMIN, "revert,'players':[3],'since':3");
    harness_do(harness, ADMIN, "restore,'name':'early'");
    assert_int_equal(harness_cell(harness, 500, 0), 3);
}

HARNESS_TEST(checkpoints_are_thinned_before_any_history_goes) {
    harness->config.max_history_bytes = 64 * KIB;
    harness_open(harness);
    harness_do(harness, ADMIN, "clear,'rule':'B1357/S1357:T127,127'");
    harness_do(harness, ANN, "fill,'x':-63,'y':-63,'w':127,'h':127");
    for (int i = 0; i < 100; i++) {
        harness->readings_per_second = 1; // so that the step seems to have earned a checkpoint
        const Command *step = harness_send(harness, ADMIN, "step,'generations':60");
        harness_turn(harness);
        harness->readings_per_second = 0;
        harness_wait(harness, step);
        harness_settle(harness);
    }
    assert_in_range(folder_query(&harness->folder, "SELECT max(id) FROM checkpoints"), 50, 6000);
    assert_in_range(folder_query(&harness->folder, "SELECT count(*) FROM checkpoints"), 12, 30);
    assert_int_equal(harness_do(harness, ANN, "history")->history->oldest_generation, 0);
    assert_true(
        folder_query(&harness->folder, "SELECT count(*) FROM checkpoints WHERE generation > 3000") >
        2 * folder_query(&harness->folder,
                         "SELECT count(*) FROM checkpoints WHERE generation < 3000"));
}

// Its replay makes the old ones untrue, so without new ones the whole game would be one stretch.
HARNESS_TEST(a_long_revert_leaves_true_checkpoints_behind_it) {
    harness->readings_per_second = 23;
    harness_open(harness);
    harness_do(harness, ANN, "paste,'pattern':'" GLIDER "','x':0,'y':0");
    harness_do(harness, BOB, "erase,'x':0,'y':0,'w':1,'h':9");
    for (int i = 0; i < 100; i++) {
        harness_do(harness, ADMIN, "step,'generations':20");
        harness_do(harness, ANN, "erase,'x':-9,'y':-9,'w':1,'h':1");
    }
    harness_do(harness, ADMIN, "revert,'players':[3]");
    harness_do(harness, ADMIN, "delete_save,'name':'%s'",
               harness_do(harness, ADMIN, "saves")->saves[0].name);
    harness_settle(harness);
    assert_true(folder_query(&harness->folder, "SELECT count(*) FROM checkpoints") > 5);
    for (int cells = 499; cells > 0; cells -= 41) {
        harness_do(harness, ADMIN, "rewind,'generation':%d", 4 * cells);
        assert_true(harness_population(harness) == 5 &&
                    harness_cell(harness, cells, cells + 2) == 2);
    }
}

HARNESS_TEST(old_automatic_saves_go_to_fit_the_budget_but_never_the_newest) {
    harness->config.max_history_bytes = 96 * KIB;
    harness_open(harness);
    for (int side = 100; side <= 300; side += 100) {
        harness_do(harness, ADMIN, "fill,'x':0,'y':0,'w':%d,'h':%d", side, side);
        harness_do(harness, ADMIN, "clear");
        harness_settle(harness);
    }
    assert_int_equal(harness_do(harness, ADMIN, "saves")->count, 3);
    harness_do(harness, ADMIN, "fill,'x':0,'y':0,'w':900,'h':900");
    harness_do(harness, ADMIN, "clear");
    const char *newest = harness_do(harness, ADMIN, "clear")->saved.data;
    harness_settle(harness);
    const Result *list = harness_do(harness, ADMIN, "saves");
    assert_int_equal(list->count, 1);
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
        cmocka_unit_test(stepping_back_does_not_push_other_saves_out_of_their_number),
        cmocka_unit_test(stepping_back_does_not_push_other_saves_out_of_the_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
