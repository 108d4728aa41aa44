// Long steps: hashing against tiles, budgets, collections, limits, and worlds too large to expand.
#include "base/memory.h"
#include "support/test.h"
#include "unit/life/scene.h"

#include <inttypes.h>
#include <stdlib.h>

#define GUN_GENERATIONS (INT64_C(1) << 30)
#define GUN_POPULATION 178957021

enum {
    KIB = 1 << 10,
    MIB = 1 << 20,
    FIELD_LEVEL = 25, // 1.3 x 10^13 cells
};

static const Point ORIGIN = {0, 0};

static bool always(void *context) {
    (void)context;
    return true;
}

static const StepBudget SMALLEST_BUDGET = {.is_spent = always};

static World *life_with(WorldConfig config, const char *picture) {
    Rule life = rule_life();
    World *world = world_create(&config, &life, 0);
    scene_draw(world, ORIGIN, picture, 0);
    return world;
}

static World *field_world(WorldConfig config) {
    Rule life = rule_life();
    Quadtree *field = scene_blinker_field(FIELD_LEVEL);
    World *world = world_from_tree(&config, &life, 0, field, &(Error){0});
    quadtree_destroy(field);
    return world;
}

static void advance(World *world, int64_t generations) {
    StepResult result = world_advance(world, generations, NULL);
    assert_int_equal(result.end, STEP_DONE);
    assert_int_equal(result.generations, generations);
}

// Returns how many calls it took.
static int advance_in_slices(World *world, int64_t generations) {
    int calls = 1;
    for (StepResult result;; calls++) {
        result = world_advance(world, generations, &SMALLEST_BUDGET);
        generations -= result.generations;
        assert_int_equal(result.end, generations ? STEP_BUDGET_SPENT : STEP_DONE);
        if (!generations)
            return calls;
    }
}

TEST(a_gun_leaps_to_generation_2_to_the_30_without_being_told_how) {
    World *world = life_with((WorldConfig){0}, GOSPER_GUN_PICTURE);
    advance(world, GUN_GENERATIONS);
    assert_int_equal(world_population(world), GUN_POPULATION);
    assert_int_equal(world_engine(world), ENGINE_HASH);
    assert_true(world_prefers_tree(world));
    world_destroy(world);
}

TEST(a_leap_loses_no_work_between_the_smallest_budgets) {
    World *world = life_with((WorldConfig){0}, GOSPER_GUN_PICTURE);
    assert_in_range(advance_in_slices(world, GUN_GENERATIONS), 2, 1000);
    assert_int_equal(world_population(world), GUN_POPULATION);
    world_destroy(world);
}

static void edit_alike(World *worlds[2], Random *random) {
    Rect area = {random_between(random, -80, 50), random_between(random, -80, 50),
                 random_between(random, 5, 30), random_between(random, 5, 30)};
    int color = (int)random_between(random, -4, ANY_COLOR);
    uint64_t seed = random_next(random);
    for (int i = 0; i < 2; i++) {
        if (color < 0)
            world_erase(worlds[i], area);
        else
            scene_soup(worlds[i], area, color, &(Random){seed});
    }
}

// Tiles follow wherever each budget has left the other world. Returns how often that changed
// engine.
static int play_against_tiles(uint64_t seed, const char *rule_text, WorldConfig config) {
    Random random = {seed};
    Rule rule = scene_rule(rule_text);
    World *worlds[] = {world_create(&config, &rule, 0),
                       world_create(&(WorldConfig){.engine = ENGINE_TILES}, &rule, 0)};
    int changes = 0;
    edit_alike(worlds, &random);
    for (int call = 0; call < 300 && world_generation(worlds[0]) < 50000; call++) {
        if (random_between(&random, 0, 15) == 0)
            edit_alike(worlds, &random);
        if (random_between(&random, 0, 60) == 0)
            world_trim(worlds[0]);
        WorldEngine engine = world_engine(worlds[0]);
        int64_t wanted = random_between(&random, 1, config.engine == ENGINE_AUTO ? 100000 : 900);
        StepResult result = world_advance(worlds[0], wanted, &SMALLEST_BUDGET);
        if (result.end == STEP_MEMORY_FULL)
            break;
        changes += world_engine(worlds[0]) != engine;
        advance(worlds[1], result.generations);
        if (call % 8 == 0 && scene_hash(worlds[0]) != scene_hash(worlds[1]))
            fail_msg("seed %" PRIu64 ", %s, call %d", seed, rule_text, call);
    }
    assert_true(world_generation(worlds[0]) > 0);
    assert_int_equal(scene_hash(worlds[0]), scene_hash(worlds[1]));
    world_destroy(worlds[0]);
    world_destroy(worlds[1]);
    return changes;
}

static int play_seeds(WorldConfig config) {
    static const char *const rules[] = {"B3/S23", "B36/S23", "B3/S2-i34q", "B2-a/S12"};
    const char *kernels[4];
    size_t kernel_count = world_kernel_names(kernels, ARRAY_LENGTH(kernels));
    const char *rounds = getenv("LIFEBOARD_TEST_ROUNDS");
    int changes = 0;
    for (uint64_t seed = 0; seed < 8 * (rounds ? strtoull(rounds, NULL, 10) : 1); seed++) {
        config.kernel = kernels[seed / ARRAY_LENGTH(rules) % kernel_count];
        changes += play_against_tiles(seed, rules[seed % ARRAY_LENGTH(rules)], config);
    }
    return changes;
}

TEST(hashing_matches_tiles_through_edits_and_collections_in_mid_leap) {
    play_seeds((WorldConfig){.engine = ENGINE_HASH, .max_memory_bytes = 300 * KIB});
}

TEST(a_world_that_changes_engine_in_mid_step_matches_tiles) {
    assert_in_range(play_seeds((WorldConfig){.max_memory_bytes = 4 * MIB}), 2, INT32_MAX);
}

TEST(edits_while_cells_move_to_the_other_engine_are_kept) {
    World *worlds[] = {life_with((WorldConfig){0}, ""),
                       life_with((WorldConfig){.engine = ENGINE_TILES}, "")};
    for (int i = 0; i < 2; i++)
        scene_gliders(worlds[i], 30, &(Random){1});
    int calls = 0;
    for (; world_engine(worlds[0]) == ENGINE_TILES; calls++) {
        assert_true(calls < 1000);
        advance(worlds[1], world_advance(worlds[0], 1 << 20, &SMALLEST_BUDGET).generations);
        for (int i = 0; i < 2 && calls < 12; i++) {
            world_erase(worlds[i], (Rect){calls * 500, 0, 200, 6000});
            scene_draw(worlds[i], (Point){-99, calls * 500}, BLOCK_PICTURE, calls);
        }
    }
    assert_true(calls > 12);
    assert_int_equal(scene_hash(worlds[0]), scene_hash(worlds[1]));
    world_destroy(worlds[0]);
    world_destroy(worlds[1]);
}

TEST(a_long_leap_collects_garbage_to_stay_within_the_limit) {
    World *roomy = life_with((WorldConfig){.engine = ENGINE_HASH}, ACORN_PICTURE);
    advance(roomy, 1 << 20);
    size_t limit = world_memory_bytes(roomy) / 6;
    World *tight =
        life_with((WorldConfig){.engine = ENGINE_HASH, .max_memory_bytes = limit}, ACORN_PICTURE);
    for (int64_t left = 1 << 20; left > 0;) {
        StepResult result = world_advance(tight, left, &SMALLEST_BUDGET);
        assert_int_not_equal(result.end, STEP_MEMORY_FULL);
        assert_in_range(world_memory_bytes(tight), 0, limit);
        left -= result.generations;
    }
    assert_int_equal(scene_hash(tight), scene_hash(roomy));
    world_trim(roomy);
    assert_in_range(world_memory_bytes(roomy), 0, limit / 2);
    world_destroy(roomy);
    world_destroy(tight);
}

TEST(the_garbage_of_the_smallest_leaps_is_collected_too) {
    WorldConfig config = {.engine = ENGINE_HASH, .max_memory_bytes = 64 * KIB};
    World *world = life_with(config, GLIDER_PICTURE);
    for (int i = 0; i < 10000; i++) {
        advance(world, 1);
        assert_in_range(world_memory_bytes(world), 0, config.max_memory_bytes - 1);
    }
    assert_true(rect_equal(world_bounds(world), (Rect){2500, 2500, 3, 3}));
    world_destroy(world);
}

TEST(hashing_stops_at_the_memory_limit_and_goes_on_after_an_erase) {
    Rule seeds = scene_rule("B2/S");
    World *world = world_create(
        &(WorldConfig){.engine = ENGINE_HASH, .max_memory_bytes = 256 * KIB}, &seeds, 0);
    scene_soup(world, (Rect){0, 0, 20, 20}, 0, &(Random){1});
    StepResult result = world_advance(world, 100000, NULL);
    assert_int_equal(result.end, STEP_MEMORY_FULL);
    assert_int_equal(world_generation(world), result.generations);
    assert_in_range(result.generations, 50, 5000);
    assert_in_range(world_memory_bytes(world), 0, 256 * KIB);

    world_erase(world, (Rect){-9999, -9999, 20000, 10080});
    assert_int_equal(world_advance(world, 5, NULL).end, STEP_DONE);
    world_destroy(world);
}

TEST(a_world_goes_back_to_tiles_when_its_pattern_turns_chaotic) {
    Rule rule = scene_rule("B34/S34");
    World *world = world_create(&(WorldConfig){.max_memory_bytes = 64 * MIB}, &rule, 0);
    Quadtree *field = scene_blinker_field(12);
    assert_true(world_paste(world, field, (Point){9000, 0}, 0, &(Error){0}));
    quadtree_destroy(field);
    assert_int_equal(world_engine(world), ENGINE_HASH);

    world_erase(world, RECT_EVERYWHERE);
    World *tiles = scene_world("B34/S34", NULL, 1);
    scene_soup(world, (Rect){0, 0, 2000, 500}, ANY_COLOR, &(Random){1});
    scene_soup(tiles, (Rect){0, 0, 2000, 500}, ANY_COLOR, &(Random){1});
    for (Random random = {1}; world_engine(world) == ENGINE_HASH;) {
        assert_true(world_generation(world) < 1000);
        world_step(tiles, world_advance(world, 1000, &SMALLEST_BUDGET).generations);
        // Some of these come while the cells are on their way.
        edit_alike((World *[]){world, tiles}, &random);
    }
    assert_int_equal(scene_hash(world), scene_hash(tiles));
    world_destroy(tiles);
    world_destroy(world);
}

// Blocks at the corners of chunks take four tiles each.
TEST(a_world_goes_on_hashing_if_tiles_turn_out_not_to_fit) {
    World *blocks = life_with((WorldConfig){.engine = ENGINE_HASH}, "");
    for (int64_t i = 0; i < 1100; i++)
        scene_draw(blocks, (Point){i * 256, 1000}, BLOCK_PICTURE, 0);
    Quadtree *cells = world_take_tree(blocks, RECT_EVERYWHERE);
    World *world = life_with((WorldConfig){.max_memory_bytes = 4 * MIB}, "");
    assert_true(world_paste(world, cells, (Point){0, 24}, 0, &(Error){0}));
    quadtree_destroy(cells);
    world_destroy(blocks);

    scene_soup(world, (Rect){0, 0, 500, 500}, 0, &(Random){1});
    for (int i = 0; i < 60; i++)
        advance(world, 1);
    assert_int_equal(world_engine(world), ENGINE_HASH);
    world_destroy(world);
}

TEST(short_steps_and_bounded_grids_stay_on_tiles) {
    World *world = life_with((WorldConfig){0}, GOSPER_GUN_PICTURE);
    for (int i = 0; i < 300; i++)
        advance(world, 10);
    assert_int_equal(world_engine(world), ENGINE_TILES);
    world_destroy(world);

    Rule torus = scene_rule("B3/S23:T64,64");
    world = world_create(&(WorldConfig){.engine = ENGINE_HASH}, &torus, 0);
    scene_draw(world, ORIGIN, GLIDER_PICTURE, 0);
    advance(world, 256);
    assert_int_equal(world_engine(world), ENGINE_TILES);
    assert_true(rect_equal(world_bounds(world), (Rect){0, 0, 3, 3}));
    world_destroy(world);
}

TEST(a_step_stops_just_before_a_number_would_pass_the_limit) {
    WorldConfig config = {.engine = ENGINE_HASH, .max_number = 1000000};
    World *world = life_with(config, BLOCK_PICTURE);
    StepResult result = world_advance(world, INT64_MAX, NULL);
    assert_int_equal(result.end, STEP_GENERATION_LIMIT);
    assert_int_equal(result.generations, 1000000);
    world_destroy(world);

    world = life_with(config, "");
    scene_draw(world, (Point){900000, 0}, GLIDER_PICTURE, 0);
    assert_int_equal(world_advance(world, 999999, NULL).end, STEP_COORDINATE_LIMIT);
    assert_int_equal(world_bounds(world).x + world_bounds(world).w - 1, 1000000);
    world_destroy(world);

    world = life_with(config, "");
    for (int i = 0; i < 10; i++)
        scene_draw(world, (Point){i * 100, 0}, GOSPER_GUN_PICTURE, i);
    assert_int_equal(world_advance(world, 999999, NULL).end, STEP_POPULATION_LIMIT);
    assert_in_range(world_population(world), 999800, 1000000);
    world_destroy(world);
}

static bool count_visit(void *context, Point position, uint64_t stamp) {
    (void)position;
    (void)stamp;
    ++*(int *)context;
    return true;
}

TEST(a_world_of_10_to_the_13_cells_is_stepped_read_and_edited_in_a_megabyte) {
    const int64_t side = INT64_C(1) << FIELD_LEVEL;
    const int64_t cells = side * side / 256 * 3;
    World *world = field_world((WorldConfig){.max_memory_bytes = MIB});
    advance(world, 1000001);
    assert_int_equal(world_population(world), cells);
    assert_true(rect_equal(world_bounds(world),
                           (Rect){-side / 2 + 8, -side / 2 + 7, side - 15, side - 13}));
    assert_int_equal(world_count_chunks(world, RECT_EVERYWHERE, INT64_MAX), side * side / 4096);
    assert_int_equal(world_count_cells(world, (Rect){-side, 8, 2 * side, 1}), side / 16);

    world_erase(world, (Rect){-side, -side, side + 3, 2 * side});
    assert_int_equal(world_population(world), cells / 2);
    world_set(world, (Point){1, 1}, 9);
    Quadtree *quarter = world_take_tree(world, (Rect){5, 5, side, side});
    assert_true(world_paste(world, quarter, (Point){-side - 3, 11}, 4, &(Error){0}));
    quadtree_destroy(quarter);
    int64_t counts[COLOR_COUNT];
    world_count_colors(world, counts);
    assert_memory_equal(counts, ((int64_t[COLOR_COUNT]){[0] = cells / 2, [4] = cells / 4, [9] = 1}),
                        sizeof counts);

    for (int level = 0; level <= WORLD_TOP_LEVEL; level++) {
        Chunk chunk;
        assert_true(world_read_chunk(world, level, ORIGIN, &chunk));
        assert_int_equal(chunk_get(&chunk, !level, !level), 9);
        int visits = 0;
        world_visit_chunks(world, level, (Rect){0, 0, 2, 2}, count_visit, &visits);
        assert_int_equal(visits, level < FIELD_LEVEL - 1 - CHUNK_SHIFT ? 4 : 1);
    }
    Point busiest;
    assert_true(world_find_busiest(world, &busiest));
    assert_int_not_equal(world_get(world, busiest), CELL_DEAD);
    assert_in_range(world_memory_bytes(world), 0, MIB);
    world_destroy(world);
}

TEST(a_huge_world_is_refused_tiles_and_left_as_it_was) {
    WorldConfig config = {.max_memory_bytes = 16 * MIB};
    World *world = field_world(config);
    int64_t population = world_population(world);
    Rule vast = scene_rule("B3/S23:T1000000,1000000");
    assert_false(world_set_rule(world, &vast));
    assert_int_equal(world_rule(world)->grid.kind, GRID_UNBOUNDED);
    assert_int_equal(world_population(world), population);

    Rule small = scene_rule("B3/S23:T320,320");
    assert_true(world_set_rule(world, &small));
    assert_int_equal(world_population(world), 20 * 20 * 3);
    world_destroy(world);

    config.engine = ENGINE_TILES;
    assert_null(field_world(config));
}

static Quadtree *make_stripes(bool is_upright) {
    World *world = life_with((WorldConfig){.engine = ENGINE_HASH}, "");
    Random random = {is_upright};
    for (int64_t i = 0; i < 256; i++) {
        Point corner = {is_upright ? i * 16 : 0, is_upright ? 0 : i * 16};
        scene_soup(world, (Rect){corner.x, corner.y, 16, 16}, 0, &random);
    }
    for (int64_t length = 16; length < 4096; length *= 2) {
        Quadtree *half = world_take_tree(world, RECT_EVERYWHERE);
        Point offset = {is_upright ? 0 : length, is_upright ? length : 0};
        assert_true(world_paste(world, half, offset, 0, &(Error){0}));
        quadtree_destroy(half);
    }
    Quadtree *stripes = world_take_tree(world, RECT_EVERYWHERE);
    world_destroy(world);
    return stripes;
}

// Each of 256 rows meets each of 256 columns in a leaf of its own.
TEST(a_small_tree_that_multiplies_the_nodes_is_estimated_and_refused) {
    Quadtree *rows = make_stripes(false);
    Quadtree *columns = make_stripes(true);
    Rule life = rule_life();
    Error error;
    World *world = world_from_tree(&(WorldConfig){.max_memory_bytes = MIB}, &life, 0, rows, &error);
    assert_in_range(quadtree_memory_bytes(columns), 0, 32 * KIB);
    assert_int_equal(world_estimate_paste(world, columns, 0, 200 * KIB), SIZE_MAX);
    assert_false(world_paste(world, columns, ORIGIN, 0, &error));
    assert_int_equal(error.code, ERROR_TOO_LARGE);
    assert_int_equal(world_population(world), quadtree_population(rows));

    world_set_memory_limit(world, 0);
    world_trim(world);
    size_t estimate = world_estimate_paste(world, columns, 0, SIZE_MAX);
    assert_in_range(world_estimate_paste(world, columns, 0, SIZE_MAX), estimate * 9 / 10, estimate);
    assert_int_equal(world_population(world), quadtree_population(rows));
    assert_true(world_paste(world, columns, ORIGIN, 0, &error));
    world_trim(world);
    assert_in_range(world_memory_bytes(world), estimate / 2, estimate * 2);
    world_destroy(world);
    quadtree_destroy(rows);
    quadtree_destroy(columns);
}

TEST(a_small_paste_is_estimated_as_small_however_large_the_world_grows) {
    World *world = life_with((WorldConfig){.engine = ENGINE_HASH}, "");
    World *source = life_with((WorldConfig){0}, "");
    Random random = {1};
    for (int64_t i = 0; i < 1500; i++) {
        Rect area = {i % 40 * 64, i / 40 * 64, 64, 64};
        scene_soup(world, area, 0, &random);
        scene_soup(source, area, 0, &random);
        Quadtree *cells = world_take_tree(source, area);
        assert_in_range(world_estimate_paste(world, cells, 0, 4 * KIB), 1, 4 * KIB);
        quadtree_destroy(cells);
        world_erase(source, area);
    }
    world_destroy(source);
    world_destroy(world);
}

TEST(a_pattern_takes_no_more_nodes_in_sixteen_colours_than_in_one) {
    size_t nodes[2];
    for (int i = 0; i < 2; i++) {
        World *world = life_with((WorldConfig){.engine = ENGINE_HASH}, "");
        for (int color = 0; color < COLOR_COUNT; color++)
            scene_draw(world, (Point){color * 65536 + 30000, 30000}, ACORN_PICTURE, i * color);
        advance(world, 6000);
        Quadtree *cells = world_take_tree(world, RECT_EVERYWHERE);
        nodes[i] = quadtree_node_count(cells);
        quadtree_destroy(cells);
        world_destroy(world);
    }
    // But for the branches that join them.
    assert_in_range(nodes[1], nodes[0], nodes[0] + COLOR_COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gun_leaps_to_generation_2_to_the_30_without_being_told_how),
        cmocka_unit_test(a_leap_loses_no_work_between_the_smallest_budgets),
        cmocka_unit_test(hashing_matches_tiles_through_edits_and_collections_in_mid_leap),
        cmocka_unit_test(a_world_that_changes_engine_in_mid_step_matches_tiles),
        cmocka_unit_test(edits_while_cells_move_to_the_other_engine_are_kept),
        cmocka_unit_test(a_long_leap_collects_garbage_to_stay_within_the_limit),
        cmocka_unit_test(the_garbage_of_the_smallest_leaps_is_collected_too),
        cmocka_unit_test(hashing_stops_at_the_memory_limit_and_goes_on_after_an_erase),
        cmocka_unit_test(a_world_goes_back_to_tiles_when_its_pattern_turns_chaotic),
        cmocka_unit_test(a_world_goes_on_hashing_if_tiles_turn_out_not_to_fit),
        cmocka_unit_test(short_steps_and_bounded_grids_stay_on_tiles),
        cmocka_unit_test(a_step_stops_just_before_a_number_would_pass_the_limit),
        cmocka_unit_test(a_world_of_10_to_the_13_cells_is_stepped_read_and_edited_in_a_megabyte),
        cmocka_unit_test(a_huge_world_is_refused_tiles_and_left_as_it_was),
        cmocka_unit_test(a_small_tree_that_multiplies_the_nodes_is_estimated_and_refused),
        cmocka_unit_test(a_small_paste_is_estimated_as_small_however_large_the_world_grows),
        cmocka_unit_test(a_pattern_takes_no_more_nodes_in_sixteen_colours_than_in_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
