// Every thread count gives the same world.
#include "base/memory.h"
#include "support/test.h"
#include "unit/life/golden.h"
#include "unit/life/random_rule.h"
#include "unit/life/scene.h"

#include <pthread.h>

enum {
    MAX_LOANS = 64
};

// Lends up to `idle` threads. Unless it is `prompt`, they begin only when they are collected.
typedef struct Owner {
    int idle;
    bool prompt;
    int asked, lent;
    struct Loan {
        LentTask *task;
        void *argument;
        pthread_t thread;
    } loans[MAX_LOANS];
} Owner;

static void *run_loan(void *argument) {
    const struct Loan *loan = argument;
    loan->task(loan->argument);
    return NULL;
}

static bool lend(void *context, LentTask *task, void *argument) {
    Owner *owner = context;
    owner->asked++;
    if (owner->lent == owner->idle)
        return false;
    struct Loan *loan = &owner->loans[owner->lent++];
    *loan = (struct Loan){.task = task, .argument = argument};
    if (owner->prompt)
        assert_int_equal(pthread_create(&loan->thread, NULL, run_loan, loan), 0);
    return true;
}

// It would hang if a task did not return.
static void collect(Owner *owner) {
    for (; owner->lent; owner->lent--) {
        struct Loan *loan = &owner->loans[owner->lent - 1];
        if (owner->prompt)
            pthread_join(loan->thread, NULL);
        else
            run_loan(loan);
    }
}

static World *borrowing_world(Owner *owner) {
    Rule life = rule_life();
    return world_create(&(WorldConfig){.threads = 4, .lender = {lend, owner}}, &life, 0);
}

TEST(threads_are_borrowed_only_once_a_world_is_large_and_go_back_after_the_step) {
    Owner owner = {.idle = MAX_LOANS, .prompt = true};
    World *world = borrowing_world(&owner);
    Random random = {1};
    scene_soup(world, (Rect){0, 0, 256, 256}, 0, &random);
    world_step(world, 40);
    assert_int_equal(owner.asked, 0);

    scene_gliders(world, 46, &random);
    world_step(world, 40);
    assert_int_equal(owner.lent, 3);
    collect(&owner);
    world_destroy(world);
}

static uint64_t play_borrowing(Owner owner) {
    World *world = borrowing_world(&owner);
    scene_gliders(world, 46, &(Random){1});
    world_step(world, 40);
    uint64_t hash = scene_hash(world);
    world_destroy(world);
    assert_true(owner.asked > 0);
    collect(&owner);
    return hash;
}

TEST(a_step_needs_no_thread_to_be_lent_or_to_begin) {
    uint64_t hash = play_borrowing((Owner){.idle = 0});
    assert_int_equal(play_borrowing((Owner){.idle = 1, .prompt = true}), hash);
    assert_int_equal(play_borrowing((Owner){.idle = 3, .prompt = false}), hash);
}

static bool is_tenth_call(void *calls) {
    return ++*(int *)calls % 10 == 0;
}

// Far enough for the tables to grow and to be collected, with and without a budget.
static uint64_t play_leaps(Owner owner, size_t max_memory_bytes) {
    Rule life = rule_life();
    WorldConfig config = {.threads = 4,
                          .max_memory_bytes = max_memory_bytes,
                          .lender = {lend, &owner},
                          .engine = ENGINE_HASH};
    World *world = world_create(&config, &life, 0);
    scene_soup(world, (Rect){0, 0, 300, 200}, 2, &(Random){1});
    scene_soup(world, (Rect){300, 0, 100, 200}, ANY_COLOR, &(Random){2});
    StepBudget budget = {is_tenth_call, &(int){0}};
    for (int64_t left = 1001; left > 0; collect(&owner))
        left -= world_advance(world, left, &budget).generations;
    assert_int_equal(world_advance(world, 1 << 16, NULL).end, STEP_DONE);
    uint64_t hash = scene_hash(world);
    world_destroy(world);
    assert_true(owner.asked > 0);
    collect(&owner);
    return hash;
}

TEST(a_second_thread_leaps_to_the_same_cells_and_goes_back_after_the_step) {
    uint64_t hash = play_leaps((Owner){.idle = 0}, 0);
    assert_int_equal(play_leaps((Owner){.idle = 3, .prompt = true}, 0), hash);
    assert_int_equal(play_leaps((Owner){.idle = 3, .prompt = true}, 4 << 20), hash);
    assert_int_equal(play_leaps((Owner){.idle = 3, .prompt = false}, 0), hash);
}

TEST(several_threads_play_the_golden_games) {
    assert_true(golden_games_match(&(WorldConfig){.threads = 5}));
}

// Gliders make and free tiles, and carry their colour into others, while the threads run.
static uint64_t play_crossing_gliders(int threads) {
    World *world = scene_world("B3/S23:T3000,3000", NULL, threads);
    Random random = {7};
    for (int64_t i = 0; i < 1600; i++) {
        Point corner = {i % 40 * 75 - 1500, i / 40 * 75 - 1500};
        corner.x += random_between(&random, 0, 60);
        scene_draw(world, corner, i % 3 ? GLIDER_PICTURE : "ooo/o/.o", (int)(i / 110));
    }
    world_step(world, 140);
    uint64_t hash = scene_hash(world);
    world_destroy(world);
    return hash;
}

TEST(threads_agree_while_tiles_come_go_and_mix) {
    assert_int_equal(play_crossing_gliders(3), play_crossing_gliders(1));
}

// A small soup in each of enough tiles to be shared, up to the edges of a grid with seams.
static uint64_t play_random_rule(uint64_t seed, RuleMaker *make_rule, int threads) {
    Random random = {seed};
    Rule rule = make_rule(&random);
    rule.grid = random_grid(&random);
    rule.grid.w = rule.grid.h = INT64_C(33) * 64;
    World *world = world_create(&(WorldConfig){.threads = threads}, &rule, (int64_t)seed);
    Rect bounds = grid_bounds(rule.grid);
    for (int64_t i = 0; i < INT64_C(34) * 34; i++) {
        Rect soup = {bounds.x + i % 34 * 64 - 4, bounds.y + i / 34 * 64 - 4, 8, 8};
        scene_soup(world, soup, (int)(i / 70), &random);
    }
    world_step(world, 9);
    uint64_t hash = scene_hash(world);
    world_destroy(world);
    return hash;
}

TEST(threads_agree_on_random_rules_of_each_family) {
    RuleMaker *const makers[] = {random_narrow, random_map, random_b0, random_generations};
    for (uint64_t seed = 0; seed < 2 * ARRAY_LENGTH(makers); seed++)
        assert_int_equal(play_random_rule(seed, makers[seed / 2], 3),
                         play_random_rule(seed, makers[seed / 2], 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            threads_are_borrowed_only_once_a_world_is_large_and_go_back_after_the_step),
        cmocka_unit_test(a_step_needs_no_thread_to_be_lent_or_to_begin),
        cmocka_unit_test(a_second_thread_leaps_to_the_same_cells_and_goes_back_after_the_step),
        cmocka_unit_test(several_threads_play_the_golden_games),
        cmocka_unit_test(threads_agree_while_tiles_come_go_and_mix),
        cmocka_unit_test(threads_agree_on_random_rules_of_each_family),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
