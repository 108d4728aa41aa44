// The rules by which a world chooses its engine and its strides.
#include "life/choice.h"
#include "life/hash/strides.h"
#include "support/test.h"

static const Outlook LONG_STEP = {.chunks = 100, .generations = 1e9};

enum {
    CHUNK_EFFORT = 40,
    GENERATION_EFFORT = 100 * CHUNK_EFFORT,
};

static Choice after_tiles(void) {
    Choice choice = choice_make();
    choice_note_pace(&choice, CHUNK_EFFORT);
    return choice;
}

TEST(only_a_long_step_of_a_waking_world_gives_hashing_a_trial) {
    Choice choice = after_tiles();
    assert_true(choice_offer_trial(&choice, LONG_STEP) >= 0);
    assert_int_equal(choice_offer_trial(&choice, (Outlook){100, 10}), -1);
    choice_note_pace(&choice, 0);
    assert_int_equal(choice_offer_trial(&choice, LONG_STEP), -1);
}

TEST(a_trial_risks_a_small_part_of_the_step) {
    Choice choice = after_tiles();
    Outlook outlook = {100, 20000};
    int64_t generations = INT64_C(1) << choice_offer_trial(&choice, outlook);
    assert_true(choice_allowance(&choice, outlook, generations) < GENERATION_EFFORT * 20000 / 10.0);
}

TEST(a_pattern_that_grows_earns_more_credit) {
    Choice choice = after_tiles();
    Outlook outlook = {100, 20000};
    choice_note_leap(&choice, outlook, 0, choice_allowance(&choice, outlook, 0) + 1);
    assert_true(choice_allowance(&choice, outlook, 0) < 0);
    assert_true(choice_allowance(&choice, (Outlook){200, 19000}, 0) > 0);
}

TEST(each_loss_in_a_row_doubles_the_wait_which_tiles_work_off) {
    Choice choice = after_tiles();
    int last = 0;
    for (int i = 0; i < 5; i++) {
        choice_note_leap(&choice, LONG_STEP, 0, 1e8);
        choice_note_loss(&choice, LONG_STEP);
        int stints = 0;
        for (; choice_offer_trial(&choice, LONG_STEP) < 0; stints++)
            choice_note_tiles(&choice, 1e6);
        assert_true(stints > 100 && stints >= 2 * last - 1);
        last = stints;
    }
}

TEST(leaps_that_beat_tiles_go_on_and_slower_ones_run_out_whatever_was_saved) {
    Choice choice = after_tiles();
    for (int i = 0; i < 10000; i++)
        choice_note_leap(&choice, LONG_STEP, 1000000, 0.8e6 * GENERATION_EFFORT);
    assert_true(choice_allowance(&choice, LONG_STEP, 0) > 0);
    choice_note_leap(&choice, LONG_STEP, 1000000, 1.2e6 * GENERATION_EFFORT);
    assert_true(choice_allowance(&choice, LONG_STEP, 0) < 0);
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
        cmocka_unit_test(a_pattern_that_grows_earns_more_credit),
        cmocka_unit_test(each_loss_in_a_row_doubles_the_wait_which_tiles_work_off),
        cmocka_unit_test(leaps_that_beat_tiles_go_on_and_slower_ones_run_out_whatever_was_saved),
        cmocka_unit_test(strides_double_and_make_up_any_number),
        cmocka_unit_test(leaps_that_outlast_budgets_grow_only_while_that_pays),
        cmocka_unit_test(edits_that_keep_interrupting_a_leap_shorten_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
