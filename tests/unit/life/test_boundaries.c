// Walls and arenas, by what they promise. test_reference checks them cell by cell.
#include "base/memory.h"
#include "support/test.h"
#include "unit/life/scene.h"

#include <stdio.h>

static const Rect YARD = {-100, -75, 200, 150}; // where :P200,150 lies
static const Rect FIELD = {-400, -400, 800, 800};

static World *make_soup(const char *rule, const char *kernel, int threads, Boundaries boundaries) {
    World *world = scene_world(rule, kernel, threads);
    assert_true(world_set_boundaries(world, &boundaries));
    scene_soup(world, FIELD, ANY_COLOR, &(Random){1});
    return world;
}

static uint64_t hash_of_yard(World *world) {
    assert_true(world_set_boundaries(world, &(Boundaries){.arena = YARD}));
    assert_true(world_population(world) > 0);
    return scene_hash(world);
}

TEST(a_wall_and_an_arena_are_each_a_bounded_plane_whatever_goes_on_outside) {
    static const char *const rules[] = {"B3/S23", "345/2/4", "B026/S1", "B2/S34H", "B2-a/S12"};
    const char *kernels[4];
    size_t kernel_count = world_kernel_names(kernels, ARRAY_LENGTH(kernels));
    for (size_t i = 0; i < ARRAY_LENGTH(rules); i++) {
        char plane[RULE_TEXT_SIZE];
        snprintf(plane, sizeof plane, "%s:P200,150", rules[i]);
        World *worlds[] = {
            make_soup(plane, NULL, 1, (Boundaries){0}),
            make_soup(rules[i], NULL, 1, (Boundaries){.arena = YARD}),
            make_soup(rules[i], kernels[i % kernel_count], 2,
                      (Boundaries){.wall_count = 1, .walls = {YARD}}),
        };
        uint64_t hashes[ARRAY_LENGTH(worlds)];
        for (size_t j = 0; j < ARRAY_LENGTH(worlds); j++) {
            world_step(worlds[j], 61);
            hashes[j] = hash_of_yard(worlds[j]);
            assert_int_equal(hashes[j], hashes[0]);
            world_destroy(worlds[j]);
        }
    }
}

TEST(what_is_inside_a_wall_makes_no_difference_outside_even_across_a_seam) {
    Boundaries boundaries = {.wall_count = 1, .walls = {{FIELD.x - 5, -50, 300, 100}}};
    World *full = make_soup("B3/S23:T800,800", NULL, 2, boundaries);
    World *empty = make_soup("B3/S23:T800,800", NULL, 1, boundaries);
    world_erase(empty, boundaries.walls[0]);
    world_step(full, 100);
    world_step(empty, 100);
    assert_int_equal(world_count_cells(empty, boundaries.walls[0]), 0);
    assert_true(world_count_cells(full, boundaries.walls[0]) > 0);
    world_erase(full, boundaries.walls[0]);
    assert_int_equal(scene_hash(full), scene_hash(empty));
    world_destroy(full);
    world_destroy(empty);
}

TEST(hashed_cells_move_to_tiles_if_they_fit_and_may_be_hashed_again_afterwards) {
    Rule life = rule_life();
    Quadtree *field = scene_blinker_field(24);
    World *world =
        world_from_tree(&(WorldConfig){.max_memory_bytes = 8 << 20}, &life, 0, field, &(Error){0});
    int64_t population = world_population(world);
    assert_false(world_set_boundaries(world, &(Boundaries){.wall_count = 1, .walls = {YARD}}));
    assert_true(boundaries_are_open(world_boundaries(world)));
    assert_int_equal(world_population(world), population);

    assert_true(world_set_boundaries(world, &(Boundaries){.arena = FIELD}));
    assert_true(world_paste(world, field, (Point){0, 0}, 1, &(Error){0}));
    assert_int_equal(world_engine(world), ENGINE_TILES);
    assert_int_equal(world_population(world), 3 * 50 * 50);

    assert_true(world_set_boundaries(world, &(Boundaries){0}));
    assert_true(world_paste(world, field, (Point){0, 0}, 1, &(Error){0}));
    assert_int_equal(world_population(world), population);
    quadtree_destroy(field);
    world_destroy(world);
}

typedef struct Reading {
    World *world;
    int level;
} Reading;

static bool read_visited(void *context, Point position, uint64_t stamp) {
    (void)stamp;
    const Reading *reading = context;
    world_read_chunk(reading->world, reading->level, position, &(Chunk){0});
    return true;
}

// Which fills every cache.
static void read_at_all_levels(World *world) {
    Reading reading = {world, 0};
    for (; reading.level <= WORLD_TOP_LEVEL; reading.level++)
        world_visit_chunks(world, reading.level, RECT_EVERYWHERE, read_visited, &reading);
}

TEST(an_arena_at_its_worst_takes_less_than_was_reckoned_but_not_far_less) {
    static const Rect arenas[] = {{-512, -512, 1024, 1024}, {-1, -1, 2, 2}, {63, -9000, 2, 18000}};
    static const char *const rules[] = {"B1357/S1357", "2/1/256", "B2/S:K1100*,1100"};
    for (size_t i = 0; i < ARRAY_LENGTH(arenas) * ARRAY_LENGTH(rules); i++) {
        Boundaries boundaries = {.arena = arenas[i % ARRAY_LENGTH(arenas)]};
        for (int64_t x = -500; x < 512; x += 64) // so that every tile has a border
            boundaries.walls[boundaries.wall_count++] = (Rect){x, -9000, 20, 18000};
        World *world = scene_world(rules[i / ARRAY_LENGTH(arenas)], NULL, 1);
        assert_true(world_set_boundaries(world, &boundaries));
        scene_soup(world, boundaries.arena, ANY_COLOR, &(Random){i});
        double reckoned = world_arena_bytes(boundaries.arena, world_rule(world)->states);
        for (int generation = 0; generation < 4; generation++) {
            world_step(world, 1);
            read_at_all_levels(world);
            assert_true((double)world_memory_bytes(world) < reckoned);
        }
        if (i % ARRAY_LENGTH(arenas) == 0)
            assert_true((double)world_memory_bytes(world) > reckoned / 2);
        world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wall_and_an_arena_are_each_a_bounded_plane_whatever_goes_on_outside),
        cmocka_unit_test(what_is_inside_a_wall_makes_no_difference_outside_even_across_a_seam),
        cmocka_unit_test(hashed_cells_move_to_tiles_if_they_fit_and_may_be_hashed_again_afterwards),
        cmocka_unit_test(an_arena_at_its_worst_takes_less_than_was_reckoned_but_not_far_less),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
