// What a world promises under Generations and B0 rules, and on grids with seams.
#include "base/memory.h"
#include "rule/topology.h"
#include "support/test.h"
#include "unit/life/scene.h"

// More generations than could be stepped one by one.
#define AEONS INT64_C(1000000000000000)

static const Point ORIGIN = {0, 0};

static int state_at(World *world, Point cell) {
    Chunk chunk;
    world_read_chunk(world, 0, chunk_position(cell), &chunk);
    return chunk_get_state(&chunk, cell.x & (CHUNK_SIDE - 1), cell.y & (CHUNK_SIDE - 1));
}

static void set_state(World *world, Point cell, int color, int state) {
    Chunk chunk;
    chunk_clear(&chunk);
    chunk_set(&chunk, cell.x & (CHUNK_SIDE - 1), cell.y & (CHUNK_SIDE - 1), color);
    chunk_set_state(&chunk, cell.x & (CHUNK_SIDE - 1), cell.y & (CHUNK_SIDE - 1), state);
    world_write_chunk(world, chunk_position(cell), &chunk.alive, &chunk);
}

static bool set_rule(World *world, const char *text) {
    Rule rule = scene_rule(text);
    return world_set_rule(world, &rule);
}

static bool add_stamp(void *sum, Point position, uint64_t stamp) {
    (void)position;
    *(uint64_t *)sum += stamp;
    return true;
}

static uint64_t stamp_of(World *world) {
    uint64_t sum = 0;
    world_visit_chunks(world, 0, RECT_EVERYWHERE, add_stamp, &sum);
    return sum;
}

TEST(a_lone_cell_passes_through_256_states_in_its_own_colour) {
    World *world = scene_world("/2/256", NULL, 1);
    world_set(world, ORIGIN, 9);
    for (int age = 0; age < 255; age++) {
        assert_int_equal(state_at(world, ORIGIN), age + 1);
        assert_int_equal(world_get(world, ORIGIN), 9);
        assert_int_equal(world_population(world), 1);
        Chunk chunk;
        assert_int_equal(world_read_chunk(world, 3, ORIGIN, &chunk), age == 0);
        uint64_t stamp = stamp_of(world);
        world_step(world, 1);
        assert_int_not_equal(stamp_of(world), stamp);
    }
    assert_int_equal(world_population(world), 0);
    assert_int_equal(world_step(world, AEONS), AEONS);
    world_destroy(world);
}

TEST(a_ship_of_brians_brain_takes_no_colour_from_its_tail) {
    World *world = scene_world("/2/3", NULL, 1);
    for (int y = 0; y < 2; y++) {
        set_state(world, (Point){0, y}, 5, 2);
        world_set(world, (Point){1, y}, 10);
    }
    world_step(world, 1000);
    assert_true(rect_equal(world_bounds(world), (Rect){1000, 0, 2, 2}));
    int64_t counts[COLOR_COUNT];
    world_count_colors(world, counts);
    assert_int_equal(counts[10], 4);
    world_destroy(world);
}

TEST(a_change_of_rule_keeps_the_states_that_it_has) {
    Rule life = rule_life();
    World *world = world_create(&(WorldConfig){.engine = ENGINE_HASH}, &life, 0);
    assert_true(set_rule(world, "23/3/9"));
    assert_int_equal(world_engine(world), ENGINE_TILES);
    for (int i = 1; i <= 9; i++)
        set_state(world, (Point){i * 50, 0}, i, i);
    for (int states = 9; states >= 2; states--) {
        life.states = states;
        assert_true(world_set_rule(world, &life));
        assert_int_equal(world_population(world), states - 1);
        assert_int_equal(state_at(world, (Point){(states - 1) * 50, 0}), states - 1);
        assert_true(world_has_state(world, states - 1));
    }
    world_step(world, 1);
    assert_int_equal(world_engine(world), ENGINE_HASH);
    world_destroy(world);
}

TEST(more_states_are_refused_if_their_planes_would_pass_the_memory_limit) {
    World *world = scene_world("B3/S23", NULL, 1);
    scene_soup(world, (Rect){0, 0, 1000, 1000}, 1, &(Random){1});
    uint64_t hash = scene_hash(world);
    world_set_memory_limit(world, 4 * world_memory_bytes(world));
    assert_false(set_rule(world, "23/3/256"));
    assert_int_equal(world_rule(world)->states, 2);
    assert_int_equal(scene_hash(world), hash);
    assert_true(set_rule(world, "23/3/3"));
    assert_int_equal(scene_hash(world), hash);
    world_destroy(world);
}

TEST(a_growth_estimate_counts_the_age_planes) {
    World *world = scene_world("23/3/256", NULL, 1);
    Chunk chunk = {.alive.rows = {[30] = 3 << 20, 3 << 20}};
    size_t before = world_memory_bytes(world);
    size_t estimate = 0;
    Map counted = map_make(sizeof(Point));
    for (int64_t x = 0; x < 100; x++) {
        estimate += world_estimate_growth(world, &counted, (Point){x, 0}, &chunk);
        world_write_chunk(world, (Point){x, 0}, &chunk.alive, &chunk);
    }
    assert_int_equal(world_step(world, AEONS), AEONS);
    assert_in_range(world_memory_bytes(world) - before, estimate * 9 / 10, estimate);
    map_free(&counted);
    world_destroy(world);
}

TEST(a_b0_rule_follows_the_parity_of_the_generation) {
    // Golly's help gives this pair of rules for it.
    static const char *const shown[] = {"B1245678/S0145678", "B56/S58"};
    for (int64_t first = -1; first <= 0; first++) {
        Rule rule = scene_rule("B03/S23");
        World *worlds[] = {world_create(&(WorldConfig){0}, &rule, first),
                           scene_world("B/S", NULL, 1)};
        for (int i = 0; i < 2; i++)
            scene_soup(worlds[i], (Rect){-20, -20, 40, 40}, ANY_COLOR, &(Random){1});
        for (int64_t generation = first; generation < 6; generation++) {
            set_rule(worlds[1], shown[generation & 1]);
            world_step(worlds[0], 1);
            world_step(worlds[1], 1);
            assert_int_equal(scene_hash(worlds[0]), scene_hash(worlds[1]));
        }
        world_destroy(worlds[0]);
        world_destroy(worlds[1]);
    }
}

TEST(a_b0_world_sleeps_and_keeps_its_parity) {
    // A lone cell is a 3x3 square in odd generations.
    World *world = scene_world("B0/S", NULL, 1);
    world_set(world, ORIGIN, 2);
    assert_int_equal(world_step(world, AEONS + 1), AEONS + 1);
    assert_int_equal(world_population(world), 9);
    assert_true(set_rule(world, "B0/S:T64,64"));
    world_step(world, AEONS + 1);
    assert_int_equal(world_population(world), 1);
    world_destroy(world);
}

TEST(a_still_life_across_the_seam_of_a_huge_grid_is_small_and_sleeps) {
    const int64_t half = GRID_MAX_SIDE / 2;
    // The other half of a block that lies on the top edge, from x = 10.
    const struct {
        const char *rule;
        Point cells[2];
    } cases[] = {
        {"B3/S23:T2000000000+1000,2000000000", {{-990, half - 1}, {-989, half - 1}}},
        {"23/3/5:K2000000000*,2000000000", {{-11, half - 1}, {-12, half - 1}}},
        {"B3/S23:C2000000000,2000000000", {{-11, half - 1}, {-12, half - 1}}},
        {"23/3/3:S2000000000", {{-half, 10}, {-half, 11}}},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        World *world = scene_world(cases[i].rule, NULL, 1);
        scene_draw(world, (Point){10, -half}, "oo", 1);
        world_set(world, cases[i].cells[0], 2);
        assert_int_equal(world_step(world, AEONS), AEONS);
        assert_int_equal(world_population(world), 4);
        assert_int_equal(state_at(world, cases[i].cells[1]), 1);
        assert_in_range(world_memory_bytes(world), 0, 100000);
        world_destroy(world);
    }
}

// The grid's cells are capitals, in reading order, and each ghost is its cell's small letter.
static void assert_ghosts(const char *rule, const char *expected) {
    Topology topology = topology_make(scene_rule(rule).grid);
    Rect bounds = topology.bounds;
    int64_t stride = bounds.w + 3;
    char picture[64] = {0};
    memset(picture, ' ', (size_t)(stride * (bounds.h + 2) - 1));
    for (int64_t i = 0; i < bounds.w * bounds.h; i++) {
        Point cells[1 + MAX_GHOSTS] = {{bounds.x + i % bounds.w, bounds.y + i / bounds.w}};
        int count = 1 + topology_find_ghosts(&topology, cells[0], &cells[1]);
        for (int j = 0; j < count; j++)
            picture[(cells[j].y - bounds.y + 1) * stride + cells[j].x - bounds.x + 1] =
                (char)((j ? 'a' : 'A') + i);
    }
    assert_string_equal(picture, expected);
}

TEST(edges_and_corners_are_joined_as_in_golly) {
    assert_ghosts("B3/S23:T1,1", "aaa aAa aaa");
    assert_ghosts("B3/S23:T4,2", "hefghe dABCDa hEFGHe dabcda");
    assert_ghosts("B3/S23:T4+1,2", "ghefgh dABCDa hEFGHe abcdab");
    assert_ghosts("B3/S23:T2,3+1", "defa fABc bCDe dEFa fabc");
    assert_ghosts("B3/S23:K4*,2", "ehgfeh dABCDa hEFGHe adcbad");
    // Golly's help draws this shift the other way. These are the cells that it steps by.
    assert_ghosts("B3/S23:K4*+1,2", "hgfehg dABCDa hEFGHe dcbadc");
    assert_ghosts("B3/S23:K2,3*", "befa fABe dCDc bEFa fabe");
    assert_ghosts("B3/S23:K2,4*+1", "hghg fABe dCDc bEFa hGHg fabe");
    assert_ghosts("B3/S23:C4,2", "ahgfed hABCDe dEFGHa edcbah");
    assert_ghosts("B3/S23:S2", "aacb aABc bCDd cbdd");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_cell_passes_through_256_states_in_its_own_colour),
        cmocka_unit_test(a_ship_of_brians_brain_takes_no_colour_from_its_tail),
        cmocka_unit_test(a_change_of_rule_keeps_the_states_that_it_has),
        cmocka_unit_test(more_states_are_refused_if_their_planes_would_pass_the_memory_limit),
        cmocka_unit_test(a_growth_estimate_counts_the_age_planes),
        cmocka_unit_test(a_b0_rule_follows_the_parity_of_the_generation),
        cmocka_unit_test(a_b0_world_sleeps_and_keeps_its_parity),
        cmocka_unit_test(a_still_life_across_the_seam_of_a_huge_grid_is_small_and_sleeps),
        cmocka_unit_test(edges_and_corners_are_joined_as_in_golly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
