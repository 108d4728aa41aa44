// Known facts of Life, and what a world promises about sleep, memory and readings.
#include "base/memory.h"
#include "support/reference.h"
#include "support/test.h"
#include "unit/life/golden.h"
#include "unit/life/scene.h"

#define FAR INT64_C(1000000000000)
// More generations than could be stepped one by one.
#define AEONS INT64_C(1000000000000000)

static const Point ORIGIN = {0, 0};

typedef struct Tally {
    size_t count;
    size_t limit; // where the visit is ended; 0 for nowhere
    uint64_t stamps;
} Tally;

static bool count_chunk(void *context, Point position, uint64_t stamp) {
    (void)position;
    Tally *tally = context;
    tally->stamps += stamp;
    return ++tally->count != tally->limit;
}

static Tally tally_chunks(World *world, int level, Rect positions) {
    Tally tally = {0};
    world_visit_chunks(world, level, positions, count_chunk, &tally);
    return tally;
}

static World *life_with(const char *picture) {
    World *world = scene_world("B3/S23", NULL, 1);
    scene_draw(world, ORIGIN, picture, 0);
    return world;
}

static void assert_settles(const char *picture, int64_t generation, int64_t population) {
    const char *kernels[4];
    for (size_t i = world_kernel_names(kernels, ARRAY_LENGTH(kernels)); i-- > 0;) {
        World *world = scene_world("B3/S23", kernels[i], 1);
        assert_string_equal(world_kernel(world), kernels[i]);
        scene_draw(world, ORIGIN, picture, 0);
        world_step(world, generation - 1);
        assert_int_not_equal(world_population(world), population);
        world_step(world, 1);
        assert_int_equal(world_population(world), population);
        assert_int_equal(world_generation(world), generation);
        world_destroy(world);
    }
}

TEST(the_r_pentomino_has_116_cells_at_generation_1103) {
    assert_settles(R_PENTOMINO_PICTURE, 1103, 116);
}

TEST(the_acorn_has_633_cells_at_generation_5206) {
    assert_settles(ACORN_PICTURE, 5206, 633);
}

TEST(every_kernel_plays_the_golden_games) {
    const char *kernels[4];
    size_t count = world_kernel_names(kernels, ARRAY_LENGTH(kernels));
    assert_string_equal(kernels[count - 1], "portable");
    for (size_t i = 0; i < count; i++)
        for (WorldEngine engine = ENGINE_TILES; engine <= ENGINE_HASH; engine++)
            assert_true(golden_games_match(&(WorldConfig){.kernel = kernels[i], .engine = engine}));
}

TEST(the_default_kernel_is_the_fastest_that_the_processor_has) {
    World *world = life_with("");
#ifdef __x86_64__
    const char *narrower = __builtin_cpu_supports("avx2") ? "avx2" : "portable";
    assert_string_equal(world_kernel(world),
                        __builtin_cpu_supports("avx512vbmi2") ? "avx512" : narrower);
#else
    assert_string_equal(world_kernel(world), "portable");
#endif
    world_destroy(world);
}

TEST(a_glider_comes_round_a_torus_in_its_own_colour) {
    World *world = scene_world("B3/S23:T64,64", NULL, 1);
    scene_draw(world, ORIGIN, GLIDER_PICTURE, 7);
    uint64_t start = scene_hash(world);
    world_step(world, 128);
    assert_int_not_equal(scene_hash(world), start);
    world_step(world, 128);
    assert_int_equal(scene_hash(world), start);
    world_destroy(world);
}

TEST(the_cell_of_the_smallest_torus_is_its_own_eight_neighbours) {
    World *world = scene_world("B3/S8:T1,1", NULL, 1);
    world_set(world, ORIGIN, 3);
    world_set(world, (Point){1, 0}, 3);
    world_step(world, 101);
    assert_int_equal(world_population(world), 1);
    assert_int_equal(world_get(world, ORIGIN), 3);
    assert_int_equal(world_get(world, (Point){1, 0}), CELL_DEAD);

    Rule plane = scene_rule("B3/S8:P1,1");
    world_set_rule(world, &plane);
    world_step(world, 1);
    assert_int_equal(world_population(world), 0);
    world_destroy(world);
}

TEST(a_newborn_takes_each_colour_bit_from_two_parents) {
    World *world = life_with("");
    world_set(world, (Point){63, 0}, 0x3);
    world_set(world, (Point){64, 0}, 0x5);
    world_set(world, (Point){65, 0}, 0xA);
    world_step(world, 1);
    assert_int_equal(world_get(world, (Point){64, -1}), 0x3);
    assert_int_equal(world_get(world, (Point){64, 0}), 0x5);
    world_destroy(world);
}

TEST(a_settled_world_steps_any_number_of_generations_at_once) {
    World *world = life_with("");
    assert_int_equal(world_step(world, AEONS), AEONS);
    scene_draw(world, (Point){63, 63}, BLINKER_PICTURE, 1);
    scene_draw(world, (Point){63, 67}, BLOCK_PICTURE, 2);
    assert_int_equal(world_step(world, AEONS + 1), AEONS + 1);
    assert_true(rect_equal(world_bounds(world), (Rect){63, 62, 2, 7}));
    world_step(world, AEONS + 1);
    assert_true(rect_equal(world_bounds(world), (Rect){63, 63, 3, 6}));
    assert_int_equal(world_generation(world), 3 * AEONS + 2);
    world_destroy(world);
}

TEST(a_settled_torus_sleeps_across_its_seam) {
    World *world = scene_world("B3/S23:T20,20", NULL, 1);
    scene_draw(world, (Point){-10, -10}, "oo.................o", 1);
    assert_int_equal(world_step(world, AEONS + 1), AEONS + 1);
    assert_true(rect_equal(world_bounds(world), (Rect){-10, -10, 1, 20}));
    world_destroy(world);
}

// Every place around a tile's corner, in both phases, with both kinds of edit.
TEST(an_edit_wakes_sleeping_cells_on_odd_and_even_generations) {
    Rule life = rule_life();
    for (int i = 0; i < 8 * 8 * 4; i++) {
        Point corner = {i % 8 - 5, i / 8 % 8 - 5};
        World *world = life_with("");
        Reference *reference = reference_create(&life);
        for (int x = 0; x < 3; x++) {
            world_set(world, (Point){corner.x + x, corner.y + 1}, 1);
            reference_set(reference, (Point){corner.x + x, corner.y + 1}, 1);
        }
        world_step(world, AEONS + i / 64 % 2);
        reference_step(reference, i / 64 % 2);

        Point cell = i < 128 ? corner : (Point){corner.x + 1, corner.y + 1};
        int color = i < 128 ? 6 : CELL_DEAD;
        world_set(world, cell, color);
        reference_set(reference, cell, color);
        for (int generation = 0; generation < 5; generation++) {
            if (!reference_matches(reference, world, 0))
                fail_msg("case %d, %d generations after the edit", i, generation);
            world_step(world, 1);
            reference_step(reference, 1);
        }
        reference_destroy(reference);
        world_destroy(world);
    }
}

// A tile that lies wholly inside is wiped without a look at its cells. Each side of the area falls
// on, before and after the edge of a tile, in both phases, amid cells that are asleep.
TEST(erasing_whole_tiles_wakes_what_slept_around_them) {
    static const Chunk dead = {0};
    for (int i = 0; i < 4 * 4 * 2; i++) {
        Rect area = {i % 4 - 1, i % 4 - 1, 127 + i / 4 % 4, 127 + i / 4 % 4};
        World *worlds[2];
        for (int j = 0; j < 2; j++) {
            worlds[j] = scene_world("B3/S12345", NULL, 1);
            scene_soup(worlds[j], (Rect){-40, -40, 210, 210}, 3, &(Random){1});
            world_step(worlds[j], 40 + i / 16);
        }
        int64_t left = world_population(worlds[0]) - world_count_cells(worlds[0], area);
        world_erase(worlds[0], area);
        assert_int_equal(world_population(worlds[0]), left);

        for (int chunk = 0; chunk < 4 * 4; chunk++) {
            Point position = {chunk % 4 - 1, chunk / 4 - 1};
            Bitmap mask;
            bitmap_from_rect(&mask, position, area);
            world_write_chunk(worlds[1], position, &mask, &dead);
        }
        for (int generation = 0; generation < 4; generation++) {
            assert_int_equal(scene_hash(worlds[0]), scene_hash(worlds[1]));
            world_step(worlds[0], 1);
            world_step(worlds[1], 1);
        }
        world_destroy(worlds[0]);
        world_destroy(worlds[1]);
    }
}

TEST(a_lone_glider_frees_the_tiles_that_it_leaves) {
    World *world = life_with(GLIDER_PICTURE);
    size_t early = 0;
    for (int i = 0; i < 512; i++) {
        world_step(world, 1);
        world_bounds(world);
        early = world_memory_bytes(world) > early ? world_memory_bytes(world) : early;
    }
    for (int i = 0; i < 400; i++) {
        world_step(world, 1001);
        assert_int_equal(world_population(world), 5);
        // The forks of the summary depend on where it is, but not by much.
        assert_in_range(world_memory_bytes(world), 0, early + 1024);
    }
    assert_true(rect_equal(world_bounds(world), (Rect){100228, 100228, 3, 3}));
    world_destroy(world);
}

TEST(a_world_with_a_glider_gun_takes_under_100_kb) {
    World *world = life_with(GOSPER_GUN_PICTURE);
    world_step(world, 1000);
    world_bounds(world);
    assert_in_range(world_memory_bytes(world), 0, 100000);
    world_destroy(world);
}

TEST(a_dense_world_of_one_colour_takes_under_half_a_byte_a_cell) {
    World *world = life_with("");
    Random random = {1};
    scene_soup(world, (Rect){0, 0, 4096, 4096}, 11, &random);
    world_step(world, 2);
    world_bounds(world);
    assert_in_range(world_memory_bytes(world), 4096 * 4096 / 4, 4096 * 4096 / 2);
    world_destroy(world);
}

TEST(colour_planes_go_once_colours_no_longer_mix) {
    World *world = life_with(BLOCK_PICTURE);
    scene_draw(world, (Point){20, 20}, BLOCK_PICTURE, 0);
    world_step(world, 100);
    size_t plain = world_memory_bytes(world);
    world_set(world, (Point){10, 10}, 4);
    assert_true(world_memory_bytes(world) > plain);
    world_step(world, 100);
    assert_int_equal(world_memory_bytes(world), plain);
    world_destroy(world);
}

TEST(stepping_stops_at_the_memory_limit_and_goes_on_after_an_erase) {
    World *world = scene_world("B2/S", NULL, 1);
    size_t limit = 1 << 20;
    world_set_memory_limit(world, limit);
    scene_draw(world, ORIGIN, "oo/.o.o/o", 0);
    int64_t done = world_step(world, 100000);
    assert_in_range(done, 100, 10000);
    assert_int_equal(world_generation(world), done);
    assert_in_range(world_memory_bytes(world), limit, limit + limit / 4);
    assert_int_equal(world_step(world, 1), 0);

    world_erase(world, (Rect){-FAR, 0, 2 * FAR, FAR});
    assert_in_range(world_memory_bytes(world), 0, limit * 3 / 4);
    assert_int_equal(world_step(world, 5), 5);
    world_destroy(world);
}

TEST(drawing_and_erasing_on_a_stopped_world_leaves_no_tiles) {
    World *world = life_with("");
    size_t empty = world_memory_bytes(world);
    for (int64_t i = 0; i < 5000; i++) {
        world_set(world, (Point){i * 999, -i * 777}, 1);
        world_set(world, (Point){i * 999, -i * 777}, CELL_DEAD);
    }
    assert_in_range(world_memory_bytes(world), empty, empty + 8192);
    world_destroy(world);
}

TEST(scattered_cells_cost_the_same_however_far_apart) {
    size_t bytes[2];
    for (int i = 0; i < 2; i++) {
        World *world = life_with("");
        int64_t gap = i ? INT64_C(1) << 50 : 128;
        for (int64_t k = -100; k < 100; k++)
            world_set(world, (Point){k * gap + 9, k * gap + 9}, 0);
        assert_true(rect_equal(world_bounds(world),
                               (Rect){9 - 100 * gap, 9 - 100 * gap, 199 * gap + 1, 199 * gap + 1}));
        bytes[i] = world_memory_bytes(world);
        world_erase(world, RECT_EVERYWHERE);
        assert_int_equal(world_population(world), 0);
        world_destroy(world);
    }
    assert_int_equal(bytes[0], bytes[1]);
}

TEST(stamps_repeat_with_the_image_and_change_with_it) {
    for (int level = 0; level < 5; level++) {
        World *world = life_with(BLOCK_PICTURE);
        uint64_t still = tally_chunks(world, level, RECT_EVERYWHERE).stamps;
        world_step(world, 1);
        assert_int_equal(tally_chunks(world, level, RECT_EVERYWHERE).stamps, still);

        scene_draw(world, (Point){31, 31}, BLINKER_PICTURE, 0);
        uint64_t lying = tally_chunks(world, level, RECT_EVERYWHERE).stamps;
        assert_int_not_equal(lying, still);
        world_step(world, 101);
        assert_int_not_equal(tally_chunks(world, level, RECT_EVERYWHERE).stamps, lying);
        world_step(world, 1);
        assert_int_equal(tally_chunks(world, level, RECT_EVERYWHERE).stamps, lying);

        world_set(world, ORIGIN, 1);
        assert_int_not_equal(tally_chunks(world, level, RECT_EVERYWHERE).stamps, lying);
        world_destroy(world);
    }
}

TEST(a_visit_keeps_to_its_rectangle_and_ends_when_told) {
    World *world = life_with("");
    scene_ash(world, (Rect){-5, -5, 10, 10});
    assert_int_equal(tally_chunks(world, 0, (Rect){-1, 3, 3, 9}).count, 6);
    assert_int_equal(tally_chunks(world, 1, (Rect){-9, -1, 99, 1}).count, 6);
    assert_int_equal(tally_chunks(world, WORLD_TOP_LEVEL, RECT_EVERYWHERE).count, 4);
    assert_int_equal(tally_chunks(world, 0, (Rect){5, 0, 8, 8}).count, 0);
    assert_int_equal(tally_chunks(world, 0, (Rect){0}).count, 0);

    Tally tally = {.limit = 7};
    world_visit_chunks(world, 0, RECT_EVERYWHERE, count_chunk, &tally);
    assert_int_equal(tally.count, 7);

    Chunk chunk = {.alive = {{1}}, .mixed = true};
    assert_false(world_read_chunk(world, 2, (Point){FAR, 0}, &chunk));
    assert_true(bitmap_is_empty(&chunk.alive) && !chunk.mixed);
    world_destroy(world);
}

typedef struct Recount {
    World *world;
    int64_t cells;
} Recount;

static bool count_cells(void *context, Point position, uint64_t stamp) {
    (void)stamp;
    Recount *recount = context;
    Chunk chunk;
    world_read_chunk(recount->world, 0, position, &chunk);
    recount->cells += bitmap_count(&chunk.alive);
    return true;
}

TEST(a_quick_visit_finds_every_live_chunk_once) {
    World *world = life_with(ACORN_PICTURE);
    for (int i = 0; i < 40; i++) {
        world_step(world, 33);
        Recount recount = {world, 0};
        world_visit_chunks_quickly(world, RECT_EVERYWHERE, count_cells, &recount);
        assert_int_equal(recount.cells, world_population(world));
    }
    world_destroy(world);
}

TEST(the_busiest_place_is_where_most_changes_or_else_where_most_lives) {
    World *world = life_with("");
    Point cell;
    assert_false(world_find_busiest(world, &cell));

    scene_draw(world, (Point){FAR, 0}, BLINKER_PICTURE, 0);
    scene_ash(world, (Rect){-104, -104, 4, 4});
    world_step(world, 100);
    assert_true(world_find_busiest(world, &cell));
    assert_true(rect_has_point((Rect){-104 * 64, -104 * 64, 256, 256}, cell));

    Random random = {1};
    scene_draw(world, (Point){0, FAR}, GLIDER_PICTURE, 0);
    scene_soup(world, (Rect){5000, 5000, 60, 60}, 0, &random);
    world_step(world, 10);
    assert_true(world_find_busiest(world, &cell));
    assert_true(rect_has_point((Rect){4990, 4990, 80, 80}, cell));
    world_destroy(world);
}

TEST(the_busiest_place_is_found_among_more_tiles_than_are_looked_at) {
    World *world = life_with("");
    Random random = {1};
    scene_gliders(world, 110, &random);
    scene_soup(world, (Rect){-900, -900, 400, 400}, 0, &random);
    world_step(world, 4);
    Point cell;
    assert_true(world_find_busiest(world, &cell));
    assert_true(rect_has_point((Rect){-910, -910, 420, 420}, cell));
    world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_r_pentomino_has_116_cells_at_generation_1103),
        cmocka_unit_test(the_acorn_has_633_cells_at_generation_5206),
        cmocka_unit_test(every_kernel_plays_the_golden_games),
        cmocka_unit_test(the_default_kernel_is_the_fastest_that_the_processor_has),
        cmocka_unit_test(a_glider_comes_round_a_torus_in_its_own_colour),
        cmocka_unit_test(the_cell_of_the_smallest_torus_is_its_own_eight_neighbours),
        cmocka_unit_test(a_newborn_takes_each_colour_bit_from_two_parents),
        cmocka_unit_test(a_settled_world_steps_any_number_of_generations_at_once),
        cmocka_unit_test(a_settled_torus_sleeps_across_its_seam),
        cmocka_unit_test(an_edit_wakes_sleeping_cells_on_odd_and_even_generations),
        cmocka_unit_test(a_lone_glider_frees_the_tiles_that_it_leaves),
        cmocka_unit_test(a_world_with_a_glider_gun_takes_under_100_kb),
        cmocka_unit_test(a_dense_world_of_one_colour_takes_under_half_a_byte_a_cell),
        cmocka_unit_test(colour_planes_go_once_colours_no_longer_mix),
        cmocka_unit_test(stepping_stops_at_the_memory_limit_and_goes_on_after_an_erase),
        cmocka_unit_test(drawing_and_erasing_on_a_stopped_world_leaves_no_tiles),
        cmocka_unit_test(scattered_cells_cost_the_same_however_far_apart),
        cmocka_unit_test(stamps_repeat_with_the_image_and_change_with_it),
        cmocka_unit_test(a_visit_keeps_to_its_rectangle_and_ends_when_told),
        cmocka_unit_test(a_quick_visit_finds_every_live_chunk_once),
        cmocka_unit_test(the_busiest_place_is_where_most_changes_or_else_where_most_lives),
        cmocka_unit_test(erasing_whole_tiles_wakes_what_slept_around_them),
        cmocka_unit_test(the_busiest_place_is_found_among_more_tiles_than_are_looked_at),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
