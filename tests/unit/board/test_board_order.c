// The order in which commands take effect, and what may pass or interrupt long work.
#include "rig.h"

static const Command *begin_endless_step(Rig *rig) {
    rig_open(rig);
    rig_do(rig, ANN, "paste,'pattern':'" GLIDER "','x':0,'y':0");
    return rig_send(rig, ADMIN, ENDLESS_STEP);
}

static size_t place_of(const Rig *rig, const Command *command) {
    size_t place = 0;
    while (place < rig->reply_count && rig->replies[place] != command)
        place++;
    return place;
}

RIG_TEST(one_connections_requests_take_effect_in_order_even_on_other_threads) {
    rig_open(rig);
    rig_send(rig, ADMIN, "load,'pattern':'#CXRLE Pos=0,0\\n3o!'");
    rig_send(rig, ADMIN, "step");
    const Command *paste = rig_send(rig, ADMIN, "paste,'pattern':'5000o!','x':0,'y':9");
    const Command *pan = rig_send(rig, ADMIN, "pan,'x':0,'y':0,'w':64,'h':64");
    const Command *overview = rig_send(rig, ADMIN, "overview");
    rig_send(rig, ADMIN, "erase,'x':2,'y':9,'w':5000,'h':1");
    const Command *exporting = rig_send(rig, ADMIN, "export");
    const Command *last = rig_send(rig, ADMIN, "toggle,'x':1,'y':0");
    rig_wait(rig, last);

    assert_int_equal(paste->reply.generation, 1);
    assert_true(place_of(rig, paste) < place_of(rig, pan));
    assert_int_equal(overview->reply.overview->population, 5003);
    assert_contains(exporting->reply.text.data, "bo$bo$bo8$2o!");
    assert_int_equal(rig_population(rig), 4);
}

RIG_TEST(a_slow_paste_holds_up_only_its_own_connection) {
    rig_open(rig);
    const Command *paste = rig_send(rig, ANN, "paste,'pattern':'5000o!','x':0,'y':0");
    const Command *toggle = rig_send(rig, BOB, "toggle,'x':0,'y':0");
    assert_true(rig_wait(rig, paste)->seq > toggle->reply.seq && toggle->reply.seq > 0);
}

RIG_TEST(a_revert_catches_the_pastes_that_were_sent_before_it) {
    rig_open(rig);
    for (int y = 0; y < 3; y++)
        rig_send(rig, BOB, "paste,'pattern':'5000o!','x':0,'y':%d", y);
    rig_do(rig, ADMIN, "revert,'players':[3]");
    assert_int_equal(rig_do(rig, BOB, "overview")->overview->population, 0);
}

RIG_TEST(changes_wait_behind_a_long_step_and_the_rest_pass_it) {
    const Command *step = begin_endless_step(rig);
    const Command *waiting[] = {rig_send(rig, ADMIN, "export"),
                                rig_send(rig, ANN, "toggle,'x':-9,'y':0"),
                                rig_send(rig, BOB, "sync")};
    for (Who who = ADMIN; who.id <= BOB.id; who.id++) {
        rig_do(rig, who, "pan,'x':0,'y':0,'w':64,'h':64");
        rig_do(rig, who, "overview");
        rig_do(rig, who, "history");
        rig_do(rig, who, "parse,'pattern':'3o!'");
    }
    const Who other = {9, ROLE_ADMIN, 0};
    rig_do(rig, ADMIN, "access,'chat':false");
    rig_do(rig, other, "saves");
    assert_int_equal(rig_do(rig, other, "edits")->edit_count, 1);
    assert_contains(rig_do(rig, other, "export")->text.data, "x = 3, y = 3");
    for (size_t i = 0; i < 3; i++)
        assert_false(rig_has_reply(rig, waiting[i]));

    int64_t reached = rig_generation(rig);
    const Reply *stop = rig_do(rig, other, "stop");
    assert_int_equal(step->reply.error.code, ERROR_NONE);
    assert_int_equal(step->reply.generation, reached);
    assert_int_equal(waiting[1]->reply.generation, reached);
    assert_int_equal(stop->seq, waiting[1]->reply.seq);
}

RIG_TEST(a_stop_cuts_short_what_is_queued_before_it_and_nothing_after) {
    const Command *first = begin_endless_step(rig);
    const Command *second = rig_send(rig, ADMIN, ENDLESS_STEP);
    const Command *rewind = rig_send(rig, ADMIN, "rewind,'generation':0");
    rig_send(rig, ADMIN, "start");
    rig_turns(rig, 10);
    rig_send(rig, ADMIN, "stop");
    const Reply *last = rig_do(rig, ADMIN, "step,'generations':5000");

    assert_in_range(second->reply.generation - first->reply.generation, 1, 64);
    assert_refused(&rewind->reply, ERROR_CANCELLED, "nothing has changed");
    assert_int_equal(last->generation, second->reply.generation + 5000);
    assert_int_equal(rig->status.epoch, 1);
}

RIG_TEST(a_replay_may_be_cancelled_at_any_turn_and_then_has_changed_nothing) {
    rig_open(rig);
    rig_do(rig, ANN, "paste,'pattern':'" GLIDER "','x':0,'y':0");
    rig_do(rig, BOB, "paste,'pattern':'3o!','x':-9,'y':0");
    rig_do(rig, ADMIN, "step,'generations':600");
    rig_do(rig, BOB, "toggle,'x':-20,'y':0");
    uint64_t before = hash_cells(rig_world(rig));

    for (int turns = 1;; turns++) {
        const Command *revert = rig_send(rig, ADMIN, "revert,'players':[3]");
        rig_turns(rig, turns);
        rig_do(rig, ANN, "stop");
        rig_settle(rig);
        if (revert->reply.error.code == ERROR_NONE) {
            assert_true(turns > 10);
            break;
        }
        assert_refused(&revert->reply, ERROR_CANCELLED, "revert");
        assert_int_equal(hash_cells(rig_world(rig)), before);
        assert_int_equal(folder_query(&rig->folder, "SELECT count(*) FROM images"), 1);
    }
    assert_int_equal(rig_population(rig), 5);
    assert_int_equal(rig_do(rig, ADMIN, "saves")->save_count, 1);
}

RIG_TEST(a_long_rewind_reports_progress_and_lets_viewers_pan) {
    rig_open(rig);
    rig_do(rig, ANN, "paste,'pattern':'" GLIDER "','x':0,'y':0");
    rig_do(rig, ADMIN, "step,'generations':20000");
    const Command *rewind = rig_send(rig, ADMIN, "rewind,'generation':19996");
    for (int i = 0; i < 200; i++, rig->now_ns += 4 * MILLISECOND_NS)
        rig_turn(rig);
    assert_true(rig->progress_count >= 2 && rig->progress_done > 0);

    int64_t frame = rig_do(rig, ADMIN, "pan,'x':5000,'y':5000,'w':3,'h':3")->frame;
    assert_true(rig->frame->number == frame && rig->frame->chunk_count == 1);
    assert_false(rig_has_reply(rig, rewind));
    assert_int_equal(rig_wait(rig, rewind)->generation, 19996);
    assert_int_equal(rig_cell(rig, 5000, 4999), 2);
}

RIG_TEST(closing_keeps_what_a_step_reached_and_drops_what_waits) {
    begin_endless_step(rig);
    rig_send(rig, ANN, "toggle,'x':-9,'y':0");
    rig_send(rig, BOB, "export");
    rig_turn(rig);
    int64_t reached = rig_generation(rig);
    rig_restart(rig);
    assert_true(reached > 0 && rig_generation(rig) == reached && rig_population(rig) == 5);
}

RIG_TEST(if_generation_guards_edits_and_rules) {
    rig_open(rig);
    rig_do(rig, ADMIN, "step,'generations':2");
    assert_refused(rig_ask(rig, ANN, "toggle,'x':0,'y':0,'if_generation':1"), ERROR_CONFLICT,
                   "generation 2");
    assert_refused(rig_ask(rig, ADMIN, "rule,'rule':'B36/S23','if_generation':3"), ERROR_CONFLICT,
                   "not 3");
    rig_do(rig, ANN, "toggle,'x':0,'y':0,'if_generation':2");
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
