// How a board begins and runs: its first world, the tick, frames and steps.
#include "board/demo.h"
#include "rig.h"
#include "system/limits.h"

#define MS MILLISECOND_NS

static void start_glider(Rig *rig, int interval_ms) {
    rig->config.interval_ms = interval_ms;
    rig_open(rig);
    rig_do(rig, ANN, "paste,'pattern':'" GLIDER "','x':0,'y':0");
    rig_do(rig, ADMIN, "start");
}

static Pattern read_pattern(const char *text) {
    Pattern pattern;
    Error error;
    assert_true(pattern_read(text, strlen(text), &(PatternLimits){MIB, MIB}, &pattern, &error));
    return pattern;
}

RIG_TEST(lateness_does_not_add_up) {
    start_glider(rig, 10);
    int64_t began_ns = rig->now_ns;
    for (int tick = 1; tick <= 1000; tick++) {
        rig->now_ns = began_ns + tick * (10 * MS) - 1;
        rig_settle(rig);
        assert_int_equal(rig_generation(rig), tick - 1);
        rig->now_ns += 1 + tick % 8 * MS;
        rig_settle(rig);
        assert_int_equal(rig_generation(rig), tick);
    }
    BoardStats stats = board_stats(rig->board);
    assert_int_equal(stats.ticks, 1000);
    assert_int_equal(stats.late_ns, 3500 * MS);
    assert_int_equal(stats.max_late_ns, 7 * MS);
}

RIG_TEST(missed_ticks_are_dropped_and_the_beat_is_kept) {
    start_glider(rig, 10);
    rig->now_ns += 1003 * MS;
    rig_pass(rig, 6 * MS);
    assert_int_equal(rig_generation(rig), 1);
    rig_pass(rig, 1 * MS);
    assert_int_equal(rig_generation(rig), 2);
}

RIG_TEST(a_new_speed_counts_from_the_last_tick) {
    start_glider(rig, 60000);
    rig_pass(rig, 60 * MS);
    rig_do(rig, ADMIN, "speed,'interval_ms':100,'generations_per_tick':500");
    assert_int_equal(rig->status.interval_ms, 100);
    rig_pass(rig, 39 * MS);
    assert_int_equal(rig_generation(rig), 0);
    rig_pass(rig, 1 * MS);
    assert_int_equal(rig_generation(rig), 500);
}

RIG_TEST(frames_of_a_flat_out_board_show_whole_ticks) {
    start_glider(rig, 0);
    rig_do(rig, ADMIN, "speed,'generations_per_tick':30");
    rig_do(rig, ADMIN, "stop");
    rig_do(rig, ADMIN, "rewind,'generation':0");
    rig->now_ns += SECOND_NS;
    rig_do(rig, ADMIN, "start");
    for (int i = 0; i < 200; i++) {
        rig->now_ns += 4 * MS;
        rig_turn(rig);
        assert_int_equal(rig->frame->generation % 30, 0);
    }
    assert_true(rig->frame->generation > 3000);
}

RIG_TEST(frames_come_at_most_30_times_a_second_and_not_while_one_lies_untaken) {
    start_glider(rig, 1);
    int64_t first = rig->frame->number;
    rig_pass(rig, 2 * SECOND_NS);
    assert_in_range(rig->frame->number - first, 58, 60);

    first = rig->frame->number;
    for (int i = 0; i < 10; i++) {
        rig->now_ns += 100 * MS;
        board_work(rig->board);
    }
    rig_turn(rig);
    assert_int_equal(rig->frame->number, first + 1);
}

RIG_TEST(a_reply_names_a_frame_that_comes_unasked_and_shows_the_change) {
    rig_open(rig);
    rig_do(rig, ANN, "pan,'x':0,'y':0,'w':64,'h':64");
    int64_t frame = rig_do(rig, ANN, "toggle,'x':3,'y':2")->frame;
    assert_int_equal(frame, rig->frame->number + 1);
    rig_pass(rig, FRAME_INTERVAL_NS);
    assert_int_equal(rig->frame->number, frame);
    assert_int_equal(chunk_get(rig->frame->chunks[0].image, 3, 2), 2);
    assert_int_equal(rig_do(rig, ANN, "sync")->frame, frame);
}

RIG_TEST(a_stopped_untouched_board_writes_nothing_and_wants_no_turn) {
    start_glider(rig, 10);
    rig_pass(rig, 2 * SECOND_NS);
    rig_do(rig, ADMIN, "stop");
    rig_pass(rig, SECOND_NS);
    int64_t writes = rig->disk->writes;
    assert_int_equal(rig_turn(rig), NEVER_NS);

    static const char *const reads[] = {"sync",  "overview", "history", "export",
                                        "saves", "edits",    "hello",   "stop"};
    for (size_t i = 0; i < sizeof reads / sizeof *reads; i++)
        rig_do(rig, ADMIN, "%s", reads[i]);
    rig_pass(rig, 100 * SECOND_NS);
    assert_int_equal(rig->disk->writes, writes);

    rig_close(rig);
    writes = rig->disk->writes;
    rig_pass(rig_open(rig), 100 * SECOND_NS);
    assert_int_equal(rig->disk->writes, writes);
}

RIG_TEST(a_killed_running_board_resumes_from_at_most_a_second_earlier) {
    start_glider(rig, 10);
    for (int round = 0; round < 5; round++) {
        rig_pass(rig, (1000 + 330 * round) * MS);
        int64_t generation = rig_generation(rig);
        rig_crash(rig);
        assert_true(rig->status.running);
        assert_in_range(rig_generation(rig), generation - 100, generation);
    }
    rig_pass(rig, 500 * MS);
    int64_t generation = rig_generation(rig);
    rig_restart(rig);
    assert_int_equal(rig_generation(rig), generation);
}

RIG_TEST(a_step_stops_the_tick_and_reports_progress_while_frames_flow) {
    start_glider(rig, 10);
    rig_do(rig, ANN, "pan,'x':0,'y':0,'w':64,'h':64");
    const Command *step = rig_send(rig, ADMIN, "step,'generations':20000");
    while (!rig_has_reply(rig, step)) {
        rig_turn(rig);
        rig->now_ns += 4 * MS;
    }
    assert_false(rig->status.running);
    assert_int_equal(step->reply.generation, 20000);
    assert_in_range(rig->progress_count, 3, 6);
    assert_true(rig->frame->number > 30);
    assert_int_equal(rig_cell(rig, 5001, 5000), 2);
}

RIG_TEST(generations_end_where_json_numbers_do) {
    rig_open(rig);
    assert_refused(rig_ask(rig, ADMIN, "load,'pattern':'#CXRLE Gen=9007199254740992\\n3o!'"),
                   ERROR_OUT_OF_RANGE, "generation");
    rig_do(rig, ADMIN, "load,'pattern':'#CXRLE Gen=9007199254740989\\n3o!'");
    assert_refused(rig_ask(rig, ADMIN, "step,'generations':3"), ERROR_OUT_OF_RANGE,
                   "last generation");
    rig_do(rig, ADMIN, "start");
    rig_pass(rig, 2 * SECOND_NS);
    assert_false(rig->status.running);
    assert_int_equal(rig->status.generation, LARGEST_WHOLE_NUMBER);
    assert_contains(rig->status.reason, "last generation");
    assert_refused(rig_ask(rig, ADMIN, "start"), ERROR_OUT_OF_RANGE, "last generation");
}

RIG_TEST(the_config_begins_a_new_board_but_not_a_stored_one_unless_fresh) {
    Pattern pattern = read_pattern("#CXRLE Pos=5,6 Gen=7\nx = 3, y = 1, rule = B36/S23\n3o!");
    rig->config.pattern = &pattern;
    rig->config.demo = true;
    rig_open(rig);
    assert_false(board_was_stored(rig->board));
    assert_true(rig->status.epoch == 1 && rig->status.generation == 7 && !rig->status.running);
    assert_true(rule_equal(&rig->status.rule, &pattern.rule));
    assert_int_equal(rig_cell(rig, 7, 6), 0);
    rig_do(rig, ANN, "toggle,'x':0,'y':0");

    rig->config.interval_ms = 40;
    rig->config.start = true;
    rig_restart(rig);
    assert_true(board_was_stored(rig->board));
    assert_true(rig->status.population == 4 && rig->status.interval_ms == 250 &&
                !rig->status.running);

    rig->config.fresh = true;
    rig_restart(rig);
    assert_false(board_was_stored(rig->board));
    assert_true(rig->status.population == 3 && rig->status.interval_ms == 40 &&
                rig->status.running);
    rig_do(rig, ADMIN, "restore,'name':'%s'", rig_do(rig, ADMIN, "saves")->saves[0].name);
    assert_int_equal(rig_cell(rig, 0, 0), 2);
    pattern_free(&pattern);
}

RIG_TEST(a_first_pattern_must_fit_its_grid) {
    Pattern pattern = read_pattern("30o!");
    Rule rule = rule_life();
    rule.grid = (Grid){GRID_PLANE, 8, 8};
    rig->config.pattern = &pattern;
    rig->config.rule = &rule;
    Error error = rig_fail_to_open(rig);
    assert_contains(error.message, "outside its rule's grid");
    rig->config.rule = NULL;
    assert_int_equal(rig_open(rig)->status.population, 30);
    pattern_free(&pattern);
}

// Life is deterministic, so a scene that repeats once does so for ever.
RIG_TEST(the_demo_runs_in_many_colours_and_repeats_within_its_bounds) {
    rig->config.demo = true;
    assert_true(rig_open(rig)->status.running);
    uint64_t opening = hash_cells(rig_world(rig));
    for (int generation = 1; generation <= DEMO_PERIOD; generation++) {
        rig_pass(rig, 250 * MS);
        assert_int_equal(rig_generation(rig), generation);
        assert_true(rect_has_rect((Rect){-68, -37, 136, 74}, world_bounds(rig_world(rig))));
        assert_int_equal(hash_cells(rig_world(rig)) == opening, generation == DEMO_PERIOD);
    }
    const Overview *overview = rig_do(rig, ANN, "overview")->overview;
    int colors = 0;
    for (int color = 1; color < COLOR_COUNT; color++)
        colors += overview->colors[color] > 0;
    assert_true(colors >= 10);

    // The lane holds spaceships: what is in it moves two cells east in four generations.
    Shape *before = shape_from_world(rig_world(rig), (Rect){4, -4, 45, 9});
    rig_pass(rig, SECOND_NS);
    Shape *after = shape_from_world(rig_world(rig), (Rect){6, -4, 45, 9});
    assert_in_range(shape_population(before), 27, 36);
    assert_int_equal(shape_population(after), shape_population(before));
    assert_int_equal(shape_bounds(after).x, shape_bounds(before).x + 2);
    shape_destroy(before);
    shape_destroy(after);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lateness_does_not_add_up),
        cmocka_unit_test(missed_ticks_are_dropped_and_the_beat_is_kept),
        cmocka_unit_test(a_new_speed_counts_from_the_last_tick),
        cmocka_unit_test(frames_of_a_flat_out_board_show_whole_ticks),
        cmocka_unit_test(frames_come_at_most_30_times_a_second_and_not_while_one_lies_untaken),
        cmocka_unit_test(a_reply_names_a_frame_that_comes_unasked_and_shows_the_change),
        cmocka_unit_test(a_stopped_untouched_board_writes_nothing_and_wants_no_turn),
        cmocka_unit_test(a_killed_running_board_resumes_from_at_most_a_second_earlier),
        cmocka_unit_test(a_step_stops_the_tick_and_reports_progress_while_frames_flow),
        cmocka_unit_test(generations_end_where_json_numbers_do),
        cmocka_unit_test(the_config_begins_a_new_board_but_not_a_stored_one_unless_fresh),
        cmocka_unit_test(a_first_pattern_must_fit_its_grid),
        cmocka_unit_test(the_demo_runs_in_many_colours_and_repeats_within_its_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
