// The order in which commands take effect, and what may pass or interrupt long work.
#include "harness.h"
#include "system/limits.h"

static const Command *begin_endless_step(Harness *harness) {
    harness_open_on_tiles(harness);
    harness_do(harness, ANN, "paste,'pattern':'" GLIDER "','x':0,'y':0");
    return harness_send(harness, ADMIN, ENDLESS_STEP);
}

static size_t place_of(const Harness *harness, const Command *command) {
    size_t place = 0;
    while (place < harness->reply_count && harness->replies[place] != command)
        place++;
    return place;
}

HARNESS_TEST(one_connections_requests_take_effect_in_order_even_on_other_threads) {
    harness_open(harness);
    harness_send(harness, ADMIN, "load,'pattern':'#CXRLE Pos=0,0\\n3o!'");
    harness_send(harness, ADMIN, "step");
    const Command *paste = harness_send(harness, ADMIN, "paste,'pattern':'5000o!','x':0,'y':9");
    const Command *pan = harness_send(harness, ADMIN, "pan,'x':0,'y':0,'w':64,'h':64");
    const Command *overview = harness_send(harness, ADMIN, "overview");
    harness_send(harness, ADMIN, "erase,'x':2,'y':9,'w':5000,'h':1");
    const Command *exporting = harness_send(harness, ADMIN, "export");
    const Command *last = harness_send(harness, ADMIN, "toggle,'x':1,'y':0");
    harness_wait(harness, last);

    assert_int_equal(paste->result.generation, 1);
    assert_true(place_of(harness, paste) < place_of(harness, pan));
    assert_int_equal(overview->result.overview->map.population, 5003);
    assert_contains(exporting->result.pattern.data, "bo$bo$bo8$2o!");
    assert_int_equal(harness_population(harness), 4);
}

HARNESS_TEST(a_slow_paste_holds_up_only_its_own_connection) {
    harness_open(harness);
    const Command *paste = harness_send(harness, ANN, "paste,'pattern':'5000o!','x':0,'y':0");
    const Command *toggle = harness_send(harness, BOB, "toggle,'x':0,'y':0");
    assert_true(harness_wait(harness, paste)->seq > toggle->result.seq && toggle->result.seq > 0);
}

HARNESS_TEST(a_revert_catches_the_pastes_that_were_sent_before_it) {
    harness_open(harness);
    for (int y = 0; y < 3; y++)
        harness_send(harness, BOB, "paste,'pattern':'5000o!','x':0,'y':%d", y);
    harness_do(harness, ADMIN, "revert,'players':[3]");
    assert_int_equal(harness_do(harness, BOB, "overview")->overview->map.population, 0);
}

HARNESS_TEST(changes_wait_behind_a_long_step_and_the_rest_pass_it) {
    const Command *step = begin_endless_step(harness);
    const Command *waiting[] = {harness_send(harness, ADMIN, "export"),
                                harness_send(harness, ANN, "toggle,'x':-9,'y':0"),
                                harness_send(harness, BOB, "sync")};
    for (Who who = ADMIN; who.id <= BOB.id; who.id++) {
        harness_do(harness, who, "pan,'x':0,'y':0,'w':64,'h':64");
        harness_do(harness, who, "overview");
        harness_do(harness, who, "history");
        harness_do(harness, who, "parse,'pattern':'3o!'");
    }
    const Who other = {9, ROLE_ADMIN, 0};
    harness_do(harness, ADMIN, "access,'chat':false");
    harness_do(harness, other, "saves");
    assert_int_equal(harness_do(harness, other, "edits")->count, 1);
    assert_contains(harness_do(harness, other, "export")->pattern.data, "x = 3, y = 3");
    for (size_t i = 0; i < 3; i++)
        assert_false(harness_has_reply(harness, waiting[i]));

    int64_t reached = harness_generation(harness);
    const Result *stop = harness_do(harness, other, "stop");
    assert_int_equal(step->result.error.code, ERROR_NONE);
    assert_int_equal(step->result.generation, reached);
    assert_int_equal(waiting[1]->result.generation, reached);
    assert_int_equal(stop->seq, waiting[1]->result.seq);
}

HARNESS_TEST(a_stop_cuts_short_what_is_queued_before_it_and_nothing_after) {
    const Command *first = begin_endless_step(harness);
    const Command *second = harness_send(harness, ADMIN, ENDLESS_STEP);
    const Command *rewind = harness_send(harness, ADMIN, "rewind,'generation':0");
    harness_send(harness, ADMIN, "start");
    harness_turns(harness, 10);
    harness_send(harness, ADMIN, "stop");
    const Result *last = harness_do(harness, ADMIN, "step,'generations':5000");

    assert_in_range(second->result.generation - first->result.generation, 1, 1000000);
    assert_refused(&rewind->result, ERROR_CANCELLED, "nothing has changed");
    assert_int_equal(last->generation, second->result.generation + 5000);
    assert_int_equal(harness->status.epoch, 1);
}

HARNESS_TEST(a_replay_may_be_cancelled_at_any_turn_and_then_has_changed_nothing) {
    harness_open_on_tiles(harness);
    harness_do(harness, ANN, "paste,'pattern':'" GLIDER "','x':0,'y':0");
    harness_do(harness, BOB, "paste,'pattern':'3o!','x':-9,'y':0");
    harness_do(harness, ADMIN, "step,'generations':300000");
    harness_do(harness, BOB, "toggle,'x':-20,'y':0");
    uint64_t before = harness_hash(harness);

    for (int turns = 1;; turns++) {
        const Command *revert = harness_send(harness, ADMIN, "revert,'players':[3]");
        harness_turns(harness, turns);
        harness_do(harness, ANN, "stop");
        harness_settle(harness);
        if (revert->result.error.code == ERROR_NONE) {
            assert_true(turns > 10);
            break;
        }
        assert_refused(&revert->result, ERROR_CANCELLED, "revert");
        assert_int_equal(harness_hash(harness), before);
        assert_int_equal(folder_query(&harness->folder, "SELECT count(*) FROM images"), 1);
    }
    assert_int_equal(harness_population(harness), 5);
    assert_int_equal(harness_do(harness, ADMIN, "saves")->count, 1);
}

HARNESS_TEST(a_long_rewind_reports_progress_and_lets_viewers_pan) {
    harness_open_on_tiles(harness);
    harness_do(harness, ANN, "paste,'pattern':'" GLIDER "','x':0,'y':0");
    harness_do(harness, ADMIN, "step,'generations':2000000");
    const Command *rewind = harness_send(harness, ADMIN, "rewind,'generation':1999996");
    for (int i = 0; i < 20; i++, harness->now_ns += 40 * MILLISECOND_NS)
        harness_turn(harness);
    assert_true(harness->progress_count >= 2 && harness->progress_done > 0);

    const Command *pan = harness_send(harness, ADMIN, "pan,'x':500000,'y':500000,'w':3,'h':3");
    harness_wait(harness, pan);
    assert_true(harness->frame->number == pan->frame && harness->frame->chunk_count == 1);
    assert_false(harness_has_reply(harness, rewind));
    assert_int_equal(harness_wait(harness, rewind)->generation, 1999996);
    assert_int_equal(harness_cell(harness, 500000, 499999), 2);
}

HARNESS_TEST(closing_keeps_what_a_step_reached_and_drops_what_waits) {
    begin_endless_step(harness);
    harness_send(harness, ANN, "toggle,'x':-9,'y':0");
    harness_send(harness, BOB, "export");
    harness_turns(harness, 2);
    int64_t reached = harness_generation(harness);
    harness_restart(harness);
    assert_true(reached > 0 && harness_generation(harness) == reached &&
                harness_population(harness) == 5);
}

HARNESS_TEST(if_generation_guards_edits_and_rules) {
    harness_open(harness);
    harness_do(harness, ADMIN, "step,'generations':2");
    assert_refused(harness_ask(harness, ANN, "toggle,'x':0,'y':0,'if_generation':1"),
                   ERROR_CONFLICT, "generation 2");
    assert_refused(harness_ask(harness, ADMIN, "rule,'rule':'B36/S23','if_generation':3"),
                   ERROR_CONFLICT, "not 3");
    harness_do(harness, ANN, "toggle,'x':0,'y':0,'if_generation':2");
}

HARNESS_TEST(what_is_sent_after_a_ban_follows_its_revert) {
    harness_open(harness);
    harness_do(harness, ANN, "paste,'pattern':'2o$2o!','x':0,'y':0");
    harness_do(harness, BOB, "paste,'pattern':'3o!','x':9,'y':9");
    harness_send(harness, ADMIN, "ban,'player':3,'revert':true");
    harness_send(harness, ADMIN, "save,'name':'clean'");
    harness_do(harness, ADMIN, "start");
    const SaveInfo *save = &harness_do(harness, ADMIN, "saves")->saves[0];
    assert_string_equal(save->name, "clean");
    assert_int_equal(save->population, 4);
    assert_true(harness->status.running);
}

HARNESS_TEST(an_edit_that_was_on_its_way_at_a_ban_is_refused) {
    harness_open(harness);
    harness_send(harness, ADMIN, "ban,'player':3,'revert':true");
    assert_refused(harness_ask(harness, BOB, "toggle,'x':0,'y':0"), ERROR_FORBIDDEN, "banned");
}

HARNESS_TEST(a_plain_ban_sent_straight_after_an_address_ban_lifts_nothing) {
    harness_open(harness);
    harness_send(harness, ADMIN, "ban,'player':3,'address':true");
    harness_do(harness, ADMIN, "ban,'player':3");
    harness_crash(harness);
    assert_true(harness_people(harness).ban.by_address);
}

HARNESS_TEST(invites_and_bans_keep_to_their_limits_however_fast_they_are_sent) {
    harness_open(harness);
    for (int i = 0; i < MAX_INVITES + 100; i++)
        harness_send(harness, ADMIN, "invite,'role':'viewer'");
    for (int i = 0; i < MAX_BANS; i++)
        harness_send(harness, ADMIN, "ban,'player':%d", 10 + i);
    const Command *last = harness_send(harness, ADMIN, "ban,'player':9");
    harness_settle(harness);
    assert_refused(&harness->replies[MAX_INVITES]->result, ERROR_TOO_LARGE, "1000 invites");
    assert_refused(&last->result, ERROR_TOO_LARGE, "10000 bans");
    harness_crash(harness);
    assert_int_equal(harness_people(harness).invite_count, MAX_INVITES);
    assert_int_equal(harness_people(harness).ban_count, MAX_BANS);
}

HARNESS_TEST(long_previews_hold_up_no_paste_from_elsewhere) {
    harness_open(harness);
    for (Who who = {10, ROLE_VIEWER, 0}; who.id < 22; who.id++)
        harness_send(harness, who, "parse,'pattern':'9000o!','generations':1000");
    harness_turn(harness);
    harness_do(harness, ADMIN, "paste,'pattern':'5000o!','x':0,'y':0");
    harness_do(harness, ANN, "paste,'pattern':'5000o!','x':0,'y':9");
    assert_int_equal(harness->reply_count, 2);
}

// Each reading of a pattern is timed, so the readings of the clock count them.
static int64_t count_work_of_pastes(Harness *harness, int count) {
    harness->readings_per_second = INT64_MAX;
    harness->readings = 0;
    for (int i = 0; i < count; i++)
        harness_send(harness, (Who){10 + i, ROLE_EDITOR, 7},
                     "paste,'pattern':'5000o!','x':0,'y':0");
    harness_settle(harness);
    return harness->readings;
}

HARNESS_TEST(pastes_that_wait_for_their_turn_cost_nothing_meanwhile) {
    harness_open(harness);
    assert_true(count_work_of_pastes(harness, 200) < 12 * count_work_of_pastes(harness, 20));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_connections_requests_take_effect_in_order_even_on_other_threads),
        cmocka_unit_test(a_slow_paste_holds_up_only_its_own_connection),
        cmocka_unit_test(a_revert_catches_the_pastes_that_were_sent_before_it),
        cmocka_unit_test(changes_wait_behind_a_long_step_and_the_rest_pass_it),
        cmocka_unit_test(a_stop_cuts_short_what_is_queued_before_it_and_nothing_after),
        cmocka_unit_test(a_replay_may_be_cancelled_at_any_turn_and_then_has_changed_nothing),
        cmocka_unit_test(a_long_rewind_reports_progress_and_lets_viewers_pan),
        cmocka_unit_test(closing_keeps_what_a_step_reached_and_drops_what_waits),
        cmocka_unit_test(if_generation_guards_edits_and_rules),
        cmocka_unit_test(what_is_sent_after_a_ban_follows_its_revert),
        cmocka_unit_test(an_edit_that_was_on_its_way_at_a_ban_is_refused),
        cmocka_unit_test(a_plain_ban_sent_straight_after_an_address_ban_lifts_nothing),
        cmocka_unit_test(invites_and_bans_keep_to_their_limits_however_fast_they_are_sent),
        cmocka_unit_test(long_previews_hold_up_no_paste_from_elsewhere),
        cmocka_unit_test(pastes_that_wait_for_their_turn_cost_nothing_meanwhile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
