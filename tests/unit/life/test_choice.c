// The rules by which a world chooses its engine and its strides.
#include "life/choice.h"
#include "life/hash/strides.h"
#include "support/test.h"

#include <math.h>

static const Outlook LONG_STEP = {.chunks = 100, .generation_effort = 5000, .generations = 1e9};

TEST(only_a_long_step_of_a_waking_world_gives_hashing_a_trial) {
    Choice choice = {0};
    assert_true(choice_wait(&choice, LONG_STEP) <= 0);
    assert_true(isinf(choice_wait(&choice, (Outlook){100, 5000, 10})));
    assert_true(isinf(choice_wait(&choice, (Outlook){100, 0, 1e9})));
}

TEST(a_trial_risks_a_small_part_of_the_step) {
    Choice choice = {0};
    Outlook outlook = {100, 5000, 20000};
    int stride = choice_begin_trial(&choice, outlook);
    assert_true(choice_allowance(&choice, 100, INT64_C(1) << stride) < 5000.0 * 20000 / 10);
}

TEST(each_loss_in_a_row_lengthens_the_wait_which_tiles_work_off) {
    Choice choice = {0};
    double last = 0;
    for (int i = 0; i < 5; i++) {
        choice_begin_trial(&choice, LONG_STEP);
        choice_note_loss(&choice);
        double wait = choice_wait(&choice, LONG_STEP);
        assert_true(wait > 2 * last);
        choice_note_tiles(&choice, wait);
        assert_true(choice_wait(&choice, LONG_STEP) <= 0);
        last = wait;
    }
}

TEST(leaps_that_beat_tiles_go_on_and_slower_ones_run_out_whatever_was_saved) {
    Choice choice = {0};
    choice_begin_trial(&choice, LONG_STEP);
    for (int i = 0; i < 10000; i++)
        choice_note_leap(&choice, 100, 1000000, 4000.0 * 1000000);
    assert_true(choice_allowance(&choice, 100, 0) > 0);
    choice_note_leap(&choice, 100, 1000000, 6000.0 * 1000000);
    assert_true(choice_allowance(&choice, 100, 0) < 0);
}

static int leap(Strides *strides, int64_t generations, bool pauses, double effort) {
    int stride = strides_next(strides, generations);
    strides_note_halt(strides, 0, pauses);
    strides_note_leap(strides, stride, effort);
    return stride;
}

TEST(strides_double_and_make_up_any_number) {
    Strides strides = strides_make(3);
    static const int expected[] = {3, 3, 4, 5, 6, 7, 6, 3, 0};
    int64_t left = 256 + 64 + 8 + 1;
    for (int i = 0; left > 0; i++) {
        assert_int_equal(leap(&strides, left, false, 1), expected[i]);
        left -= INT64_C(1) << expected[i];
    }
}

TEST(leaps_that_outlast_budgets_grow_only_while_that_pays) {
    Strides steady = strides_make(0);
    Strides gaining = strides_make(0);
    for (int i = 0; i < 20; i++) {
        leap(&steady, INT64_MAX, true, (double)(1 << strides_next(&steady, INT64_MAX)));
        leap(&gaining, INT64_MAX, true, 1);
    }
    assert_in_range(strides_next(&steady, INT64_MAX), 0, 1);
    assert_int_equal(strides_next(&gaining, INT64_MAX), 19);
}

TEST(edits_that_keep_interrupting_a_leap_shorten_it) {
    Strides strides = strides_make(40);
    for (int i = 0; i < 12; i++) {
        strides_note_halt(&strides, 1, true);
        strides_note_edit(&strides);
    }
    assert_int_equal(strides_next(&strides, INT64_MAX), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_long_step_of_a_waking_world_gives_hashing_a_trial),
        cmocka_unit_test(a_trial_risks_a_small_part_of_the_step),
        cmocka_unit_test(each_loss_in_a_row_lengthens_the_wait_which_tiles_work_off),
        cmocka_unit_test(leaps_that_beat_tiles_go_on_and_slower_ones_run_out_whatever_was_saved),
        cmocka_unit_test(strides_double_and_make_up_any_number),
        cmocka_unit_test(leaps_that_outlast_budgets_grow_only_while_that_pays),
        cmocka_unit_test(edits_that_keep_interrupting_a_leap_shorten_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
