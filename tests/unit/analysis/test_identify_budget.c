// An analysis keeps to its budget, and is honest about what it did not learn.
#include "subject.h"
#include "support/test.h"

#include "base/memory.h"

static Identity identify_within(const Pattern *pattern, AnalysisBudget budget) {
    Identity identity;
    assert_true(identify_pattern(pattern, &budget, &identity, &(Error){0}));
    return identity;
}

// Returns the generations that it examined.
static int64_t check_unknown(const Pattern *pattern, AnalysisBudget budget, AnalysisLimit limit) {
    Identity identity = identify_within(pattern, budget);
    assert_int_equal(identity.species.kind, OBJECT_OTHER);
    assert_int_equal(identity.fate, FATE_UNKNOWN);
    assert_int_equal(identity.limit, limit);
    int64_t generations = identity.generations;
    identity_free(&identity);
    return generations;
}

static bool count_down(void *context, int64_t effort) {
    assert_true(effort > 0);
    int *asks_left = context;
    assert_true(*asks_left > 0);
    return --*asks_left == 0;
}

TEST(each_limit_ends_an_explosion) {
    Pattern seeds = subject_soup("B2/S", 8, 1);
    AnalysisBudget budget = ANALYSIS_DEFAULT_BUDGET;
    budget.max_generations = 100;
    assert_int_equal(check_unknown(&seeds, budget, ANALYSIS_GENERATIONS), 100);

    budget = ANALYSIS_DEFAULT_BUDGET;
    budget.max_memory_bytes = 1 << 20;
    check_unknown(&seeds, budget, ANALYSIS_MEMORY);

    budget = ANALYSIS_DEFAULT_BUDGET;
    budget.max_effort = 20000000;
    int64_t generations = check_unknown(&seeds, budget, ANALYSIS_EFFORT);
    assert_int_equal(check_unknown(&seeds, budget, ANALYSIS_EFFORT), generations);

    int asks_left = 50;
    budget = ANALYSIS_DEFAULT_BUDGET;
    budget.stop = (AnalysisStop){count_down, &asks_left};
    check_unknown(&seeds, budget, ANALYSIS_TIME);
    assert_int_equal(asks_left, 0);
    pattern_free(&seeds);
}

TEST(a_pattern_too_large_to_look_at_is_refused) {
    Pattern field = {.tree = scene_blinker_field(40), .rule = rule_life()};
    Identity identity;
    ObjectCensus census;
    Error errors[4];
    const AnalysisBudget *budget = &ANALYSIS_DEFAULT_BUDGET;
    assert_false(identify_pattern(&field, budget, &identity, &errors[0]));
    assert_false(identify_object_at(&field, (Point){0, 0}, budget, &identity, &errors[1]));
    assert_false(identify_census(&field, false, budget, &census, &errors[2]));
    assert_false(identify_census(&field, true, budget, &census, &errors[3]));
    for (size_t i = 0; i < ARRAY_LENGTH(errors); i++) {
        assert_int_equal(errors[i].code, ERROR_TOO_LARGE);
        assert_contains(errors[i].message, "memory");
    }
    pattern_free(&field);

    census = subject_census((Pattern){.tree = scene_blinker_field(7), .rule = rule_life()}, false);
    assert_rows(&census, "64 blinker");
    object_census_free(&census);
}

TEST(the_far_corners_of_the_plane_overflow_nothing) {
    const char *const rules[] = {"B3/S23", "B/S23H"};
    for (size_t i = 0; i < ARRAY_LENGTH(rules); i++) {
        Pattern pattern = subject_of(rules[i], "");
        for (int corner = 0; corner < 4; corner++)
            subject_draw(&pattern,
                         (Point){corner % 2 ? COORDINATE_LIMIT - 40 : 40 - COORDINATE_LIMIT,
                                 corner / 2 ? COORDINATE_LIMIT - 40 : 40 - COORDINATE_LIMIT},
                         BLOCK_PICTURE);
        Identity identity = subject_identify(pattern);
        assert_string_equal(identity.species.apgcode, "ov_s16");
        identity_free(&identity);
    }
}

static void check_true_or_unknown(const Pattern *pattern, const AnalysisBudget *budget,
                                  const Identity *truth) {
    Identity identity;
    ObjectCensus census;
    Error error;
    if (identify_pattern(pattern, budget, &identity, &error) && !identity.limit) {
        assert_int_equal(identity.fate, truth->fate);
        assert_int_equal(identity.at, truth->at);
        assert_int_equal(identity.gun_period, truth->gun_period);
        assert_int_equal(identity.species.period, truth->species.period);
    }
    identity_free(&identity);
    identify_object_at(pattern, (Point){1, 1}, budget, &identity, &error);
    identity_free(&identity);
    for (int settle = 0; settle < 2; settle++) {
        if (identify_census(pattern, settle, budget, &census, &error) && census.is_settled)
            assert_true(truth->fate != FATE_GUN && census.generations >= truth->at);
        object_census_free(&census);
    }
}

// Under the sanitizers this also walks the ways out of each stage.
TEST(a_smaller_budget_never_gives_another_verdict) {
    Pattern patterns[] = {subject_of(LIFE, "o.oo/ooo/.o"), subject_of(LIFE, GOSPER_GUN_PICTURE),
                          subject_of(LIFE, QUEEN_BEE_SHUTTLE_PICTURE),
                          subject_of(LIFE, PULSAR_PICTURE), subject_soup(LIFE ":T12,12", 12, 3)};
    for (size_t i = 0; i < ARRAY_LENGTH(patterns); i++) {
        Identity truth = identify_within(&patterns[i], ANALYSIS_DEFAULT_BUDGET);
        assert_int_equal(truth.limit, ANALYSIS_NO_LIMIT);
        for (int64_t amount = 0; amount < 1000; amount += 1 + amount / 4) {
            AnalysisBudget budgets[] = {ANALYSIS_DEFAULT_BUDGET, ANALYSIS_DEFAULT_BUDGET,
                                        ANALYSIS_DEFAULT_BUDGET};
            budgets[0].max_generations = amount;
            budgets[1].max_effort = amount * 10000;
            budgets[2].max_memory_bytes = (size_t)amount * 1000;
            budgets[2].max_generations = 1000;
            for (size_t j = 0; j < ARRAY_LENGTH(budgets); j++)
                check_true_or_unknown(&patterns[i], &budgets[j], &truth);
        }
        identity_free(&truth);
        pattern_free(&patterns[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_limit_ends_an_explosion),
        cmocka_unit_test(a_pattern_too_large_to_look_at_is_refused),
        cmocka_unit_test(the_far_corners_of_the_plane_overflow_nothing),
        cmocka_unit_test(a_smaller_budget_never_gives_another_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
