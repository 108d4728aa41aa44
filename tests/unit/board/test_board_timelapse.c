// Timelapses while the history changes under them, and their limits. What a GIF shows is checked by
// tests/protocol/timelapse.test.js; here it is compared with one that was filmed as the game went.
#include "harness.h"

#include "paint/camera.h"
#include "system/limits.h"

#include <stdlib.h>

#define BOILING "clear,'rule':'B34/S34:T63,63'"
#define AREA "'x':-32,'y':-32,'w':64,'h':64,'size':64"
#define TIMELAPSE "timelapse," AREA

static Camera *make_camera(int64_t from, int64_t to, int frames, size_t max_bytes) {
    return camera_create(&(CameraConfig){{-32, -32, 64, 64}, from, to, frames, 64, 50, max_bytes});
}

// The clock runs fast meanwhile, so that the step seems to have earned a checkpoint.
static void step_to_checkpoint(Harness *harness) {
    int64_t generation = harness_generation(harness);
    harness->readings_per_second = 1;
    const Command *step = harness_send(harness, ADMIN, "step");
    while (harness_generation(harness) == generation)
        harness_turn(harness);
    harness->readings_per_second = 0;
    harness_wait(harness, step);
    harness_pass(harness, 100 * SECOND_NS);
    assert_int_equal(folder_query(&harness->folder,
                                  "SELECT generation FROM checkpoints ORDER BY id DESC LIMIT 1"),
                     generation + 1);
}

static void open_boiling(Harness *harness) {
    harness_open(harness);
    harness_do(harness, ADMIN, BOILING);
    harness_do(harness, ADMIN, "fill,'x':-31,'y':-31,'w':63,'h':63");
}

// With an edit in every generation, and a checkpoint in every seventh. Returns its film.
static Buffer play(Harness *harness, int64_t from, int64_t to, int frames) {
    Camera *camera = make_camera(from, to, frames, SIZE_MAX);
    for (int generation = 0; generation <= to; generation++) {
        harness_do(harness, generation % 2 ? ANN : BOB, "fill,'x':%d,'y':0,'w':9,'h':9",
                   generation % 20);
        if (generation == camera_next_generation(camera))
            assert_true(camera_shoot(camera, harness_world(harness), &(Error){0}));
        if (generation % 7)
            harness_do(harness, ADMIN, "step");
        else
            step_to_checkpoint(harness);
    }
    Buffer gif = camera_take_gif(camera);
    camera_destroy(camera);
    return gif;
}

// Frees what was expected.
static void assert_film(const Result *result, Buffer expected) {
    assert_string_equal(result->error.message, "");
    assert_int_equal(result->gif.length, expected.length);
    assert_memory_equal(result->gif.data, expected.data, expected.length);
    buffer_free(&expected);
}

HARNESS_TEST(checkpoints_make_no_difference_to_what_it_shows) {
    open_boiling(harness);
    for (int frames = 2; frames < 100; frames *= 3) {
        harness_do(harness, ADMIN, BOILING);
        Buffer expected = play(harness, 10, 90, frames);
        assert_film(harness_ask(harness, ADMIN, TIMELAPSE ",'from':10,'to':90,'frames':%d", frames),
                    expected);
    }
}

// Stepping reads the clock as it goes, so the readings count the work.
static int64_t count_work(Harness *harness, const char *request) {
    harness->readings_per_second = 10;
    harness->readings = 0;
    harness_do(harness, ADMIN, "%s", request);
    return harness->readings;
}

HARNESS_TEST(it_skips_to_a_checkpoint_rather_than_replay_what_it_does_not_show) {
    open_boiling(harness);
    harness_do(harness, ADMIN, "step,'generations':30000");
    int64_t replaying = count_work(harness, TIMELAPSE ",'frames':2");
    step_to_checkpoint(harness);
    assert_in_range(count_work(harness, TIMELAPSE ",'frames':2"), 1, replaying / 2);
}

HARNESS_TEST(a_retraction_meanwhile_goes_first_and_does_not_end_it) {
    open_boiling(harness);
    Buffer film = play(harness, 0, 60, 61);
    buffer_free(&film);
    for (int turn = 1; turn <= 10; turn++) {
        const Command *timelapse = harness_send(harness, OPERATOR, TIMELAPSE ",'frames':600");
        harness_turns(harness, turn);
        harness_do(harness, ANN, "%s,'seq':%d", turn % 2 ? "retract" : "reinstate",
                   (int)folder_query(&harness->folder,
                                     "SELECT seq FROM journal WHERE is_edit AND generation = 55"));
        assert_false(harness_has_reply(harness, timelapse));
        assert_string_equal(harness_wait(harness, timelapse)->error.message, "");
    }
}

static int64_t oldest_generation(Harness *harness) {
    return harness_do(harness, ADMIN, "history")->history->oldest_generation;
}

// Edits fill the history while it is being made, so that the beginning of its range goes.
static const Result *outlast_history(Harness *harness, const char *request) {
    harness->config.max_history_bytes = 256 * KIB;
    open_boiling(harness);
    harness_do(harness, ADMIN, "step,'generations':10000");
    for (int i = 0; i < 10; i++)
        harness_do(harness, ANN, "fill,'x':-31,'y':-31,'w':63,'h':63");
    harness_do(harness, ADMIN, "step,'generations':5");
    const Command *timelapse = harness_send(harness, OPERATOR, "%s", request);
    while (oldest_generation(harness) == 0) {
        assert_false(harness_has_reply(harness, timelapse));
        for (int i = 0; i < 50; i++)
            harness_send(harness, ANN, "fill,'x':-31,'y':-31,'w':63,'h':63");
    }
    return harness_wait(harness, timelapse);
}

HARNESS_TEST(going_back_ends_it_unless_that_is_refused) {
    static const struct {
        const char *refused, *accepted;
    } cases[] = {
        {"rewind,'generation':9999", "rewind,'generation':590"},
        {"revert,'seqs':[9999],'live':true", "revert,'players':[99],'live':true"},
        {"restore,'name':'none'", "restore,'name':'kept'"},
        {"load,'pattern':'x = 1, y = 1, rule = nonsense'", "load,'pattern':'3o!'"},
        {"end_season,'season':9", "end_season"},
    };
    open_boiling(harness);
    harness_do(harness, ADMIN, "save,'name':'kept'");
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        harness_do(harness, ADMIN, "step,'generations':600");
        const Command *timelapse = harness_send(harness, OPERATOR, TIMELAPSE ",'frames':600");
        assert_true(harness_ask(harness, ADMIN, "%s", cases[i].refused)->error.code);
        assert_false(harness_has_reply(harness, timelapse));
        assert_non_null(harness_wait(harness, timelapse)->gif.data);

        timelapse = harness_send(harness, OPERATOR, TIMELAPSE ",'frames':600");
        harness_do(harness, ADMIN, "%s", cases[i].accepted);
        assert_refused(harness_wait(harness, timelapse), ERROR_CANCELLED, "replaced");
    }
}

HARNESS_TEST(history_that_is_tidied_away_meanwhile_is_left_out) {
    assert_non_null(outlast_history(harness, TIMELAPSE ",'frames':600")->gif.data);
}

HARNESS_TEST(unless_it_was_asked_for) {
    assert_refused(outlast_history(harness, TIMELAPSE ",'frames':600,'from':0"), ERROR_OUT_OF_RANGE,
                   "the oldest generation is 1000");
}

HARNESS_TEST(a_replay_that_is_too_slow_shows_what_it_reached_and_says_so) {
    open_boiling(harness);
    harness_do(harness, ADMIN, "step,'generations':30000");
    harness->readings_per_second = 5;
    const Result *result = harness_do(harness, OPERATOR, TIMELAPSE ",'frames':4");
    assert_non_null(result->warning.data);
    assert_contains(result->warning.data, "3 of the frames show an earlier generation");

    harness->readings_per_second = 2;
    assert_refused(harness_ask(harness, OPERATOR, TIMELAPSE), ERROR_TOO_LARGE, "30 s of work");
}

HARNESS_TEST(a_past_that_does_not_fit_in_memory_is_refused) {
    harness->config.max_memory_bytes = 8 * MIB;
    harness_open_on_tiles(harness);
    for (int row = 0; world_memory_bytes(harness_world(harness)) < 5 * MIB; row++)
        harness_do(harness, ADMIN, "fill,'x':0,'y':%d,'w':4096,'h':64", 64 * row);
    assert_refused(harness_ask(harness, ADMIN, TIMELAPSE), ERROR_TOO_LARGE, "--max-memory");
}

TEST(a_film_ends_at_the_frame_that_passes_its_bytes) {
    Rule rule = rule_life();
    World *world = world_create(&(WorldConfig){0}, &rule, 0);
    Camera *camera = make_camera(0, 99, 100, 1000);
    Error error;
    while (camera_shoot(camera, world, &error))
        assert_false(camera_is_done(camera));
    assert_int_equal(error.code, ERROR_TOO_LARGE);
    camera_destroy(camera);
    world_destroy(world);
}

HARNESS_TEST(few_are_under_way_at_once_and_they_take_turns) {
    harness->cell_rate = DEFAULT_CELL_RATE;
    open_boiling(harness);
    harness_do(harness, ADMIN, "step,'generations':600");
    const Command *commands[MAX_TIMELAPSES];
    for (int i = 0; i < MAX_TIMELAPSES; i++) {
        Who who = {10 + i, ROLE_OPERATOR, 100 + i / MAX_TIMELAPSES_PER_ADDRESS};
        commands[i] = harness_send(harness, who, TIMELAPSE ",'frames':600");
        if (i + 1 == MAX_TIMELAPSES_PER_ADDRESS)
            assert_refused(harness_ask(harness, (Who){30, ROLE_OPERATOR, 100}, TIMELAPSE),
                           ERROR_RATE_LIMITED, "under way");
    }
    assert_refused(harness_ask(harness, OPERATOR, TIMELAPSE), ERROR_RATE_LIMITED, "under way");
    harness_send(harness, ADMIN, TIMELAPSE);

    // One that only waits for its turn is withdrawn at once.
    harness_do(harness, (Who){12, ROLE_OPERATOR, 101}, "withdraw,'kind':'timelapse'");
    assert_refused(harness_wait(harness, commands[2]), ERROR_CANCELLED, "withdrawn");
    assert_false(harness_has_reply(harness, commands[0]));
    assert_non_null(harness_wait(harness, commands[0])->gif.data);
    assert_false(harness_has_reply(harness, commands[1]));

    // The rest are under way as the board closes.
    harness_close(harness);
    assert_int_equal(limiter_total(harness->config.limiter, GAUGE_TIMELAPSES), 0);
}

HARNESS_TEST(an_address_pays_beforehand_even_for_what_it_withdraws) {
    harness->cell_rate = DEFAULT_CELL_RATE;
    open_boiling(harness);
    const Result *result;
    int count = 0;
    do {
        Who who = {10 + count, ROLE_OPERATOR, 100};
        const Command *command = harness_send(harness, who, "timelapse,'size':1024,'frames':600");
        harness_turn(harness);
        harness_send(harness, who, "withdraw,'kind':'timelapse'");
        result = harness_wait(harness, command);
    } while (result->error.code == ERROR_CANCELLED && ++count < 100);
    assert_refused(result, ERROR_RATE_LIMITED, "too many timelapses");
    assert_true(count > 0);
    harness_pass(harness, result->error.retry_ms * MILLISECOND_NS);
    harness_do(harness, (Who){10, ROLE_OPERATOR, 100}, "timelapse,'size':1024,'frames':600");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checkpoints_make_no_difference_to_what_it_shows),
        cmocka_unit_test(it_skips_to_a_checkpoint_rather_than_replay_what_it_does_not_show),
        cmocka_unit_test(a_retraction_meanwhile_goes_first_and_does_not_end_it),
        cmocka_unit_test(going_back_ends_it_unless_that_is_refused),
        cmocka_unit_test(history_that_is_tidied_away_meanwhile_is_left_out),
        cmocka_unit_test(unless_it_was_asked_for),
        cmocka_unit_test(a_replay_that_is_too_slow_shows_what_it_reached_and_says_so),
        cmocka_unit_test(a_past_that_does_not_fit_in_memory_is_refused),
        cmocka_unit_test(a_film_ends_at_the_frame_that_passes_its_bytes),
        cmocka_unit_test(few_are_under_way_at_once_and_they_take_turns),
        cmocka_unit_test(an_address_pays_beforehand_even_for_what_it_withdraws),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
