// Forecasts of pastes and patterns, and pastes that wait for their generation.
#include "harness.h"

#include "life/shape_world.h"

#define AIM_AT_ORIGIN "aim,'pattern':'%s','x':0,'y':0%s"
#define TICK_NS (250 * MILLISECOND_NS)
// Flies north-west, against GLIDER.
#define ONCOMING "3o$o$bo!"

static const Aim *aim(Harness *harness, const char *pattern, Point at, const char *more) {
    return harness_do(harness, ANN, "aim,'pattern':'%s','x':%lld,'y':%lld%s", pattern,
                      (long long)at.x, (long long)at.y, more)
        ->aim;
}

static Command *paste_block(Harness *harness, Who who, const char *timing) {
    return harness_send(harness, who, "paste,'pattern':'" BLOCK "','x':-50,'y':0,%s", timing);
}

HARNESS_TEST(a_lone_glider_meets_nothing_and_the_board_is_left_alone) {
    harness_open(harness);
    harness_do(harness, BOB, "paste,'pattern':'" BLOCK "','x':40,'y':0");
    uint64_t before = harness_hash(harness);
    const Aim *forecast = aim(harness, GLIDER, (Point){0, 0}, ",'generations':400");
    assert_int_equal(forecast->meets, ABSENT);
    assert_int_equal(forecast->period, 1);
    assert_int_equal(forecast->gained.population, 5);
    assert_int_equal(forecast->lost.population, 0);
    assert_true(rect_equal(forecast->gained.view.positions, (Rect){1, 1, 1, 1}));
    assert_true(rect_equal(forecast->path.view.positions, (Rect){0, 0, 2, 2}));
    assert_int_equal(harness_hash(harness), before);
}

static int64_t count_only_in(World *in, World *not_in) {
    Rect bounds = world_bounds(in);
    int64_t count = 0;
    for (int64_t i = 0; i < bounds.w * bounds.h; i++) {
        Point cell = {bounds.x + i % bounds.w, bounds.y + i / bounds.w};
        count += world_get(in, cell) != CELL_DEAD && world_get(not_in, cell) == CELL_DEAD;
    }
    return count;
}

HARNESS_TEST(a_forecast_is_what_the_paste_then_does) {
    static const char *const rules[] = {"B3/S23", "B36/S23:T90,70", "B2-a/S12"};
    harness_open(harness);
    for (size_t i = 0; i < ARRAY_LENGTH(rules); i++) {
        harness_do(harness, ADMIN, "clear,'rule':'%s'", rules[i]);
        harness_do(harness, BOB, "fill,'x':-40,'y':-30,'w':70,'h':40,'density':30");
        const Aim *forecast =
            aim(harness, GUN, (Point){-45, 5}, ",'generations':150,'at_generation':7");
        assert_int_equal(forecast->at_generation, 7);
        assert_in_range(forecast->meets, 0, 150);

        World *without = world_create(&(WorldConfig){0}, world_rule(harness_world(harness)), 0);
        Shape *cells = shape_from_world(harness_world(harness), RECT_EVERYWHERE);
        shape_paint(cells, without, 0);
        world_step(without, 157);
        harness_do(harness, ADMIN, "step,'generations':7");
        harness_do(harness, ANN, "paste,'pattern':'" GUN "','x':-45,'y':5");
        harness_do(harness, ADMIN, "step,'generations':150");
        assert_int_equal(forecast->gained.population,
                         count_only_in(harness_world(harness), without));
        assert_int_equal(forecast->lost.population, count_only_in(without, harness_world(harness)));
        assert_true(forecast->gained.population > 0);
        shape_destroy(cells);
        world_destroy(without);
    }
}

HARNESS_TEST(a_stream_has_its_guns_period_and_a_lone_glider_has_none) {
    harness_open(harness);
    harness_do(harness, BOB, "paste,'pattern':'" GUN "','x':0,'y':0");
    harness_do(harness, ADMIN, "step,'generations':600");
    const Aim *first = aim(harness, ONCOMING, (Point){80, 50}, ",'generations':60");
    assert_int_equal(first->period, 30);

    // Asked for a generation that has passed, it keeps the phase.
    harness_do(harness, ADMIN, "step,'generations':41");
    const Aim *later = aim(harness, ONCOMING, (Point){80, 50},
                           ",'generations':60,'at_generation':600,'period':30");
    assert_int_equal(later->at_generation, 660);
    assert_int_equal(later->meets, first->meets);
    assert_string_equal(later->gained.chunks.data, first->gained.chunks.data);

    harness_do(harness, ADMIN, "clear");
    harness_do(harness, BOB, "paste,'pattern':'" GLIDER "','x':0,'y':0");
    const Aim *collision = aim(harness, ONCOMING, (Point){20, 20}, "");
    assert_in_range(collision->meets, 30, 40);
    assert_int_equal(collision->period, ABSENT);
}

HARNESS_TEST(a_forecast_is_refused_with_its_cause) {
    harness_open(harness);
    harness_do(harness, ADMIN, "step,'generations':5");
    assert_refused(harness_ask(harness, ANN, AIM_AT_ORIGIN, GLIDER, ",'at_generation':4"),
                   ERROR_CONFLICT, "has passed 4");
    assert_refused(harness_ask(harness, ANN, AIM_AT_ORIGIN, GLIDER, ",'at_generation':99999"),
                   ERROR_OUT_OF_RANGE, "generations away");
    assert_refused(harness_ask(harness, ANN, AIM_AT_ORIGIN, "99999o!", ""), ERROR_TOO_LARGE,
                   "chunks");
    harness_do(harness, ADMIN, "clear,'rule':'B2/S'");
    harness_do(harness, ADMIN, "fill,'x':-1500,'y':-1500,'w':3000,'h':3000,'density':20");
    assert_refused(harness_ask(harness, ANN, AIM_AT_ORIGIN, GUN, ",'generations':1000"),
                   ERROR_TOO_LARGE, "fewer generations");
}

HARNESS_TEST(a_timed_paste_lands_on_its_generation_at_any_speed) {
    static const char *const speeds[] = {"250,'generations_per_tick':1",
                                         "250,'generations_per_tick':64", "0"};
    harness_open(harness);
    for (size_t i = 0; i < ARRAY_LENGTH(speeds); i++) {
        harness_do(harness, ADMIN, "clear");
        harness_do(harness, BOB, "paste,'pattern':'" GLIDER "','x':0,'y':0");
        harness_do(harness, ADMIN, "speed,'interval_ms':%s", speeds[i]);
        harness_send(harness, ADMIN, "start");
        Command *first = paste_block(harness, ANN, "'at_generation':37");
        Command *second = paste_block(harness, BOB, "'at_generation':11");
        const Result *result = harness_wait(harness, first);
        assert_int_equal(result->error.code, ERROR_NONE);
        assert_int_equal(result->generation, 37);
        assert_int_equal(harness_wait(harness, second)->generation, 11);
        harness_do(harness, ADMIN, "stop");
        assert_int_equal(harness_population(harness), 9);
    }
}

HARNESS_TEST(a_paste_that_has_missed_its_generation_waits_for_the_phase) {
    harness_open(harness);
    harness_do(harness, ADMIN, "step,'generations':50");
    harness_do(harness, ADMIN, "start");
    assert_refused(harness_wait(harness, paste_block(harness, ANN, "'at_generation':3")),
                   ERROR_CONFLICT, "has passed 3");
    Command *paste = paste_block(harness, ANN, "'at_generation':3,'period':30");
    assert_int_equal(harness_wait(harness, paste)->generation, 63);
    harness_pass(harness, 4 * TICK_NS);
    assert_int_equal(harness_generation(harness), 67);
}

HARNESS_TEST(nothing_waits_for_a_timed_paste_and_it_can_be_withdrawn) {
    harness_open(harness);
    harness_do(harness, ADMIN, "start");
    Command *hers = paste_block(harness, ANN, "'at_generation':20");
    Command *his = paste_block(harness, BOB, "'at_generation':20");
    assert_int_equal(harness_do(harness, ANN, "toggle,'x':9,'y':9")->generation, 0);
    assert_false(harness_has_reply(harness, hers));
    harness_do(harness, ANN, "withdraw");
    assert_refused(harness_wait(harness, hers), ERROR_CANCELLED, "withdrawn");
    assert_int_equal(harness_wait(harness, his)->generation, 20);
    assert_int_equal(harness_cell(harness, -50, 0), BOB.id);
}

HARNESS_TEST(a_timed_paste_fails_when_the_board_stops_and_holds_no_step_up) {
    static const char *const requests[] = {"stop", "step,'generations':100", "clear"};
    harness_open(harness);
    for (size_t i = 0; i < ARRAY_LENGTH(requests); i++) {
        harness_do(harness, ADMIN, "clear");
        harness_do(harness, ADMIN, "start");
        Command *paste = paste_block(harness, ANN, "'at_generation':20");
        harness_settle(harness);
        harness_do(harness, ADMIN, "%s", requests[i]);
        assert_refused(harness_wait(harness, paste), ERROR_CONFLICT, "generation");
        assert_int_equal(harness_population(harness), 0);
    }
    assert_refused(harness_wait(harness, paste_block(harness, ANN, "'at_generation':20")),
                   ERROR_CONFLICT, "is stopped");
}

HARNESS_TEST(only_so_many_pastes_wait) {
    harness_open(harness);
    harness_do(harness, ADMIN, "start");
    Command *last = NULL;
    for (int i = 0; i < 100; i++)
        last = paste_block(harness, ANN, "'at_generation':20");
    assert_refused(harness_wait(harness, last), ERROR_RATE_LIMITED, "waiting");
    assert_int_equal(
        harness_wait(harness, paste_block(harness, BOB, "'at_generation':20"))->generation, 20);
}

HARNESS_TEST(a_place_that_something_is_about_to_cross_is_not_called_still) {
    harness_open(harness);
    harness_do(harness, BOB, "paste,'pattern':'" GLIDER "','x':-32,'y':-32");
    const Aim *forecast = aim(harness, BLOCK, (Point){0, 0}, "");
    assert_int_equal(forecast->meets, ABSENT);
    assert_int_equal(forecast->period, ABSENT);
}

HARNESS_TEST(a_busy_machine_does_not_cut_a_short_analysis) {
    harness_open(harness);
    harness->readings_per_second = 1;
    const Identity *diehard =
        harness_do(harness, ANN, "identify,'pattern':'6bo$2o$bo3b3o!'")->identity;
    assert_int_equal(diehard->limit, ANALYSIS_NO_LIMIT);
    assert_int_equal(diehard->fate, FATE_DIES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_glider_meets_nothing_and_the_board_is_left_alone),
        cmocka_unit_test(a_forecast_is_what_the_paste_then_does),
        cmocka_unit_test(a_stream_has_its_guns_period_and_a_lone_glider_has_none),
        cmocka_unit_test(a_forecast_is_refused_with_its_cause),
        cmocka_unit_test(a_timed_paste_lands_on_its_generation_at_any_speed),
        cmocka_unit_test(a_paste_that_has_missed_its_generation_waits_for_the_phase),
        cmocka_unit_test(nothing_waits_for_a_timed_paste_and_it_can_be_withdrawn),
        cmocka_unit_test(a_timed_paste_fails_when_the_board_stops_and_holds_no_step_up),
        cmocka_unit_test(only_so_many_pastes_wait),
        cmocka_unit_test(a_place_that_something_is_about_to_cross_is_not_called_still),
        cmocka_unit_test(a_busy_machine_does_not_cut_a_short_analysis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
