// How a board begins and runs: its first world, the tick, frames and steps.
#include "board/demo.h"
#include "harness.h"
#include "life/shape_world.h"
#include "system/limits.h"

#define MS MILLISECOND_NS

static void start_glider(Harness *harness, int interval_ms) {
    harness->config.interval_ms = interval_ms;
    harness_open(harness);
    harness_do(harness, ANN, "paste,'pattern':'" GLIDER "','x':0,'y':0");
    harness_do(harness, ADMIN, "start");
}

static Pattern read_pattern(const char *text) {
    Pattern pattern;
    Error error;
    assert_true(pattern_read(text, strlen(text), &(PatternLimits){MIB, MIB}, &pattern, &error));
    return pattern;
}

HARNESS_TEST(lateness_does_not_add_up) {
    start_glider(harness, 10);
    int64_t began_ns = harness->now_ns;
    for (int tick = 1; tick <= 1000; tick++) {
        harness->now_ns = began_ns + tick * (10 * MS) - 1;
        harness_settle(harness);
        assert_int_equal(harness_generation(harness), tick - 1);
        harness->now_ns += 1 + tick % 8 * MS;
        harness_settle(harness);
        assert_int_equal(harness_generation(harness), tick);
    }
    harness_do(harness, ANN, "sync");
    BoardStats stats = harness->stats;
    assert_int_equal(stats.ticks, 1000);
    assert_int_equal(stats.late_ns, 3500 * MS);
    assert_int_equal(stats.max_late_ns, 7 * MS);
}

HARNESS_TEST(missed_ticks_are_dropped_and_the_beat_is_kept) {
    start_glider(harness, 10);
    harness->now_ns += 1003 * MS;
    harness_pass(harness, 6 * MS);
    assert_int_equal(harness_generation(harness), 1);
    harness_pass(harness, 1 * MS);
    assert_int_equal(harness_generation(harness), 2);
}

HARNESS_TEST(a_new_speed_counts_from_the_last_tick) {
    start_glider(harness, 60000);
    harness_pass(harness, 60 * MS);
    harness_do(harness, ADMIN, "speed,'interval_ms':100,'generations_per_tick':500");
    assert_int_equal(harness->status.interval_ms, 100);
    harness_pass(harness, 39 * MS);
    assert_int_equal(harness_generation(harness), 0);
    harness_pass(harness, 1 * MS);
    assert_int_equal(harness_generation(harness), 500);
}

HARNESS_TEST(frames_of_a_flat_out_board_show_whole_ticks) {
    start_glider(harness, 0);
    harness_do(harness, ADMIN, "speed,'generations_per_tick':30");
    harness_do(harness, ADMIN, "stop");
    harness_do(harness, ADMIN, "rewind,'generation':0");
    harness->now_ns += SECOND_NS;
    harness_do(harness, ADMIN, "start");
    for (int i = 0; i < 200; i++) {
        harness->now_ns += 4 * MS;
        harness_turn(harness);
        assert_int_equal(harness->frame->generation % 30, 0);
    }
    assert_true(harness->frame->generation > 3000);
}

HARNESS_TEST(frames_come_at_most_30_times_a_second_and_not_while_one_lies_untaken) {
    start_glider(harness, 1);
    int64_t first = harness->frame->number;
    harness_pass(harness, 2 * SECOND_NS);
    assert_in_range(harness->frame->number - first, 58, 60);

    first = harness->frame->number;
    for (int i = 0; i < 10; i++) {
        harness->now_ns += 100 * MS;
        board_work(harness->board);
    }
    harness_turn(harness);
    assert_int_equal(harness->frame->number, first + 1);
}

static int64_t frame_named_by(Harness *harness, const char *request) {
    const Command *command = harness_send(harness, ANN, "%s", request);
    harness_wait(harness, command);
    return command->frame;
}

HARNESS_TEST(a_reply_names_a_frame_that_comes_unasked_and_shows_the_change) {
    harness_open(harness);
    harness_do(harness, ANN, "pan,'x':0,'y':0,'w':64,'h':64");
    int64_t frame = frame_named_by(harness, "toggle,'x':3,'y':2");
    assert_int_equal(frame, harness->frame->number + 1);
    harness_pass(harness, FRAME_INTERVAL_NS);
    assert_int_equal(harness->frame->number, frame);
    assert_int_equal(chunk_get(harness->frame->chunks[0].image, 3, 2), 2);
    assert_int_equal(frame_named_by(harness, "sync"), frame);
}

HARNESS_TEST(a_stopped_untouched_board_writes_nothing_and_wants_no_turn) {
    start_glider(harness, 10);
    harness_pass(harness, 2 * SECOND_NS);
    harness_do(harness, ADMIN, "stop");
    harness_pass(harness, SECOND_NS);
    int64_t writes = harness->disk->writes;
    assert_int_equal(harness_turn(harness), NEVER_NS);

    static const char *const reads[] = {"sync",  "overview", "history", "export",
                                        "saves", "edits",    "hello",   "stop"};
    for (size_t i = 0; i < ARRAY_LENGTH(reads); i++)
        harness_do(harness, ADMIN, "%s", reads[i]);
    harness_pass(harness, 100 * SECOND_NS);
    assert_int_equal(harness->disk->writes, writes);

    harness_close(harness);
    writes = harness->disk->writes;
    harness_pass(harness_open(harness), 100 * SECOND_NS);
    assert_int_equal(harness->disk->writes, writes);
}

HARNESS_TEST(a_killed_running_board_resumes_from_at_most_a_second_earlier) {
    start_glider(harness, 10);
    for (int round = 0; round < 5; round++) {
        harness_pass(harness, (1000 + 330 * round) * MS);
        int64_t generation = harness_generation(harness);
        harness_crash(harness);
        assert_true(harness->status.running);
        assert_in_range(harness_generation(harness), generation - 100, generation);
    }
    harness_pass(harness, 500 * MS);
    int64_t generation = harness_generation(harness);
    harness_restart(harness);
    assert_int_equal(harness_generation(harness), generation);
}

HARNESS_TEST(a_step_stops_the_tick_and_reports_progress_while_frames_flow) {
    start_glider(harness, 10);
    harness_do(harness, ADMIN, "rule,'rule':'B3/S23" ON_TILES "'");
    harness_do(harness, ANN, "pan,'x':0,'y':0,'w':64,'h':64");
    const Command *step = harness_send(harness, ADMIN, "step,'generations':2000000");
    int turns = 0;
    for (; !harness_has_reply(harness, step); turns++) {
        harness_turn(harness);
        harness->now_ns += 50 * MS;
    }
    assert_false(harness->status.running);
    assert_int_equal(step->result.generation, 2000000);
    assert_true(turns > 20 && harness->frame->number > turns / 2);
    assert_in_range(harness->progress_count, turns / 5 - 2, turns / 5);
    assert_int_equal(harness_cell(harness, 500001, 500000), 2);
}

HARNESS_TEST(generations_end_where_json_numbers_do) {
    harness_open(harness);
    assert_refused(
        harness_ask(harness, ADMIN, "load,'pattern':'#CXRLE Gen=9007199254740992\\n3o!'"),
        ERROR_OUT_OF_RANGE, "generation");
    harness_do(harness, ADMIN, "load,'pattern':'#CXRLE Gen=9007199254740989\\n3o!'");
    assert_refused(harness_ask(harness, ADMIN, "step,'generations':3"), ERROR_OUT_OF_RANGE,
                   "last generation");
    harness_do(harness, ADMIN, "start");
    harness_pass(harness, 2 * SECOND_NS);
    assert_false(harness->status.running);
    assert_int_equal(harness->status.generation, LARGEST_WHOLE_NUMBER);
    assert_contains(harness->status.reason, "last generation");
    assert_refused(harness_ask(harness, ADMIN, "start"), ERROR_OUT_OF_RANGE, "last generation");
}

HARNESS_TEST(the_config_begins_a_new_board_but_not_a_stored_one_unless_fresh) {
    Pattern pattern = read_pattern("#CXRLE Pos=5,6 Gen=7\nx = 3, y = 1, rule = B36/S23\n3o!");
    harness->config.pattern = &pattern;
    harness->config.demo = true;
    harness_open(harness);
    assert_false(board_was_stored(harness->board));
    assert_true(harness->status.epoch == 1 && harness->status.generation == 7 &&
                !harness->status.running);
    assert_true(rule_equal(&harness->status.rule, &pattern.rule));
    assert_int_equal(harness_cell(harness, 7, 6), 0);
    harness_do(harness, ANN, "toggle,'x':0,'y':0");

    harness->config.interval_ms = 40;
    harness->config.start = true;
    harness_restart(harness);
    assert_true(board_was_stored(harness->board));
    assert_true(harness->status.population == 4 && harness->status.interval_ms == 250 &&
                !harness->status.running);

    harness->config.fresh = true;
    harness_restart(harness);
    assert_false(board_was_stored(harness->board));
    assert_true(harness->status.population == 3 && harness->status.interval_ms == 40 &&
                harness->status.running);
    harness_do(harness, ADMIN, "restore,'name':'%s'",
               harness_do(harness, ADMIN, "saves")->saves[0].name);
    assert_int_equal(harness_cell(harness, 0, 0), 2);
    pattern_free(&pattern);
}

HARNESS_TEST(a_first_pattern_must_fit_its_grid) {
    Pattern pattern = read_pattern("30o!");
    Rule rule = rule_life();
    rule.grid = (Grid){.kind = GRID_PLANE, .w = 8, .h = 8};
    harness->config.pattern = &pattern;
    harness->config.rule = &rule;
    Error error = harness_fail_to_open(harness);
    assert_contains(error.message, "outside its rule's grid");
    harness->config.rule = NULL;
    assert_int_equal(harness_open(harness)->status.population, 30);
    pattern_free(&pattern);
}

// Life is deterministic, so a scene that repeats once does so for ever.
HARNESS_TEST(the_demo_runs_in_many_colours_and_repeats_within_its_bounds) {
    harness->config.demo = true;
    assert_true(harness_open(harness)->status.running);
    uint64_t opening = harness_hash(harness);
    for (int generation = 1; generation <= DEMO_PERIOD; generation++) {
        harness_pass(harness, 250 * MS);
        assert_int_equal(harness_generation(harness), generation);
        assert_true(rect_has_rect((Rect){-68, -37, 136, 74}, world_bounds(harness_world(harness))));
        assert_int_equal(harness_hash(harness) == opening, generation == DEMO_PERIOD);
    }
    const Overview *overview = harness_do(harness, ANN, "overview")->overview;
    int colors = 0;
    for (int color = 1; color < COLOR_COUNT; color++)
        colors += overview->colors[color] > 0;
    assert_true(colors >= 10);

    // The lane holds spaceships: what is in it moves two cells east in four generations.
    Shape *before = shape_from_world(harness_world(harness), (Rect){4, -4, 45, 9});
    harness_pass(harness, SECOND_NS);
    Shape *after = shape_from_world(harness_world(harness), (Rect){6, -4, 45, 9});
    assert_in_range(shape_population(before), 27, 36);
    assert_int_equal(shape_population(after), shape_population(before));
    assert_int_equal(shape_bounds(after).x, shape_bounds(before).x + 2);
    shape_destroy(before);
    shape_destroy(after);
}

HARNESS_TEST(a_zoomed_out_view_that_a_frame_left_out_gets_the_next_unasked) {
    Buffer cells = {0};
    for (int i = 0; i < 128 * 128; i++)
        buffer_printf(&cells, ",[%d,%d]", i % 128 * 128, i / 128 * 128);
    harness_open(harness);
    harness_do(harness, ADMIN, "set,'alive':[%s]", cells.data + 1);
    buffer_free(&cells);
    harness_do(harness, ANN, "pan,'x':0,'y':0,'w':64,'h':64");
    Command *far = harness_make_command(BOB, "pan,'x':0,'y':0,'w':8192,'h':8192");
    far->view.level = 1;
    channel_send_command(harness->channel, far);
    harness_pass(harness, 2 * FRAME_INTERVAL_NS);

    // The second edit's frame has to wait, and so is made in a turn that has nothing else to do.
    harness_do(harness, ANN, "toggle,'x':2,'y':0");
    const Command *toggle = harness_send(harness, ANN, "toggle,'x':1,'y':0");
    harness_pass(harness, 10 * SECOND_NS);
    assert_true(harness->frame->number >= toggle->frame && harness->frame->covers_far);
}

static const char *warning_of(Harness *harness, const char *request) {
    const char *warning = harness_do(harness, ADMIN, "%s", request)->warning.data;
    return warning ? warning : "";
}

HARNESS_TEST(a_paste_warns_of_another_rule_and_of_what_it_left_out) {
    harness_open(harness);
    harness_do(harness, ADMIN, "rule,'rule':'B36/S23:T64,64'");
    assert_string_equal(
        warning_of(harness, "paste,'x':0,'y':0,'pattern':'x=3,y=1,rule=B3/S23\\n3o!'"),
        "the pattern was made for B3/S23, and the board runs B36/S23:T64,64");
    assert_string_equal(
        warning_of(harness, "paste,'x':0,'y':0,'pattern':'x=3,y=1,rule=B36/S23\\n3o!'"), "");
    assert_string_equal(warning_of(harness, "paste,'x':0,'y':0,'pattern':'3o!'"), "");

    static const char *const readers[] = {"paste,'x':0,'y':0", "parse", "load"};
    for (size_t i = 0; i < ARRAY_LENGTH(readers); i++) {
        const Result *result =
            harness_do(harness, ADMIN, "%s,'pattern':'x=3,y=1\\n3o!\\nx=2,y=1\\n2o!'", readers[i]);
        assert_contains(result->warning.data, "more than one pattern");
    }
}

HARNESS_TEST(whatever_removes_the_grid_says_so) {
    static const char *const removers[] = {"rule,'rule':'B3/S23'", "load,'pattern':'3o!'",
                                           "clear,'rule':'B3/S23'", "restore,'name':'open'"};
    harness_open(harness);
    harness_do(harness, ADMIN, "save,'name':'open'");
    for (size_t i = 0; i < ARRAY_LENGTH(removers); i++) {
        assert_string_equal(warning_of(harness, "clear,'rule':'B3/S23:T64,48'"), "");
        assert_contains(warning_of(harness, removers[i]), ":T64,48");
        assert_string_equal(warning_of(harness, removers[i]), "");
    }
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
        cmocka_unit_test(a_zoomed_out_view_that_a_frame_left_out_gets_the_next_unasked),
        cmocka_unit_test(a_paste_warns_of_another_rule_and_of_what_it_left_out),
        cmocka_unit_test(whatever_removes_the_grid_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
