// The order in which commands take effect, and what may pass or interrupt long work.
#include "harness.h"

static const Command *begin_endless_step(Harness *harness) {
    harness_open(harness);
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

    assert_int_equal(paste->reply.generation, 1);
    assert_true(place_of(harness, paste) < place_of(harness, pan));
    assert_int_equal(overview->reply.overview->population, 5003);
    assert_contains(exporting->reply.text.data, "bo$bo$bo8$2o!");
    assert_int_equal(harness_population(harness), 4);
}

HARNESS_TEST(a_slow_paste_holds_up_only_its_own_connection) {
    harness_open(harness);
    const Command *paste = harness_send(harness, ANN, "paste,'pattern':'5000o!','x':0,'y':0");
    const Command *toggle = harness_send(harness, BOB, "toggle,'x':0,'y':0");
    assert_true(harness_wait(harness, paste)->seq > toggle->reply.seq && toggle->reply.seq > 0);
}

HARNESS_TEST(a_revert_catches_the_pastes_that_were_sent_before_it) {
    harness_open(harness);
    for (int y = 0; y < 3; y++)
        harness_send(harness, BOB, "paste,'pattern':'5000o!','x':0,'y':%d", y);
    harness_do(harness, ADMIN, "revert,'players':[3]");
    assert_int_equal(harness_do(harness, BOB, "overview")->overview->population, 0);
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
    assert_int_equal(harness_do(harness, other, "edits")->edit_count, 1);
    assert_contains(harness_do(harness, other, "export")->text.data, "x = 3, y = 3");
    for (size_t i = 0; i < 3; i++)
        assert_false(harness_has_reply(harness, waiting[i]));

    int64_t reached = harness_generation(harness);
    const Reply *stop = harness_do(harness, other, "stop");
    assert_int_equal(step->reply.error.code, ERROR_NONE);
    assert_int_equal(step->reply.generation, reached);
    assert_int_equal(waiting[1]->reply.generation, reached);
    assert_int_equal(stop->seq, waiting[1]->reply.seq);
}

HARNESS_TEST(a_stop_cuts_short_what_is_queued_before_it_and_nothing_after) {
    const Command *first = begin_endless_step(harness);
    const Command *second = harness_send(harness, ADMIN, ENDLESS_STEP);
    const Command *rewind = harness_send(harness, ADMIN, "rewind,'generation':0");
    harness_send(harness, ADMIN, "start");
    harness_turns(harness, 10);
    harness_send(harness, ADMIN, "stop");
    const Reply *last = harness_do(harness, ADMIN, "step,'generations':5000");

    assert_in_range(second->reply.generation - first->reply.generation, 1, 64);
    assert_refused(&rewind->reply, ERROR_CANCELLED, "nothing has changed");
    assert_int_equal(last->generation, second->reply.generation + 5000);
    assert_int_equal(harness->status.epoch, 1);
}

HARNESS_TEST(a_replay_may_be_cancelled_at_any_turn_and_then_has_changed_nothing) {
    harness_open(harness);
    harness_do(harness, ANN, "paste,'pattern':'" GLIDER "','x':0,'y':0");
    harness_do(harness, BOB, "paste,'pattern':'3o!','x':-9,'y':0");
    harness_do(harness, ADMIN, "step,'generations':600");
    harness_do(harness, BOB, "toggle,'x':-20,'y':0");
    uint64_t before = harness_hash(harness);

    for (int turns = 1;; turns++) {
        const Command *revert = harness_send(harness, ADMIN, "revert,'players':[3]");
        harness_turns(harness, turns);
        harness_do(harness, ANN, "stop");
        harness_settle(harness);
        if (revert->reply.error.code == ERROR_NONE) {
            assert_true(turns > 10);
            break;
        }
        assert_refused(&revert->reply, ERROR_CANCELLED, "revert");
        assert_int_equal(harness_hash(harness), before);
        assert_int_equal(folder_query(&harness->folder, "SELECT count(*) FROM images"), 1);
    }
    assert_int_equal(harness_population(harness), 5);
    assert_int_equal(harness_do(harness, ADMIN, "saves")->save_count, 1);
}

HARNESS_TEST(a_long_rewind_reports_progress_and_lets_viewers_pan) {
    harness_open(harness);
    harness_do(harness, ANN, "paste,'pattern':'" GLIDER "','x':0,'y':0");
    harness_do(harness, ADMIN, "step,'generations':20000");
    const Command *rewind = harness_send(harness, ADMIN, "rewind,'generation':19996");
    for (int i = 0; i < 200; i++, harness->now_ns += 4 * MILLISECOND_NS)
        harness_turn(harness);
    assert_true(harness->progress_count >= 2 && harness->progress_done > 0);

    int64_t frame = harness_do(harness, ADMIN, "pan,'x':5000,'y':5000,'w':3,'h':3")->frame;
    assert_true(harness->frame->number == frame && harness->frame->chunk_count == 1);
    assert_false(harness_has_reply(harness, rewind));
    assert_int_equal(harness_wait(harness, rewind)->generation, 19996);
    assert_int_equal(harness_cell(harness, 5000, 4999), 2);
}

HARNESS_TEST(closing_keeps_what_a_step_reached_and_drops_what_waits) {
    begin_endless_step(harness);
    harness_send(harness, ANN, "toggle,'x':-9,'y':0");
    harness_send(harness, BOB, "export");
    harness_turn(harness);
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
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
