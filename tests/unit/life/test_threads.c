// Every thread count gives the same world.
#include "support/test.h"
#include "unit/life/golden.h"
#include "unit/life/scene.h"

#include <dirent.h>

static int count_threads(void) {
    DIR *tasks = opendir("/proc/self/task");
    assert_non_null(tasks);
    int count = 0;
    for (const struct dirent *task; (task = readdir(tasks));)
        count += task->d_name[0] != '.';
    closedir(tasks);
    return count;
}

TEST(threads_start_only_once_a_world_is_large) {
    int before = count_threads();
    World *world = scene_world("B3/S23", NULL, 4);
    Random random = {1};
    scene_soup(world, (Rect){0, 0, 256, 256}, 0, &random);
    world_step(world, 40);
    assert_int_equal(count_threads(), before);

    scene_gliders(world, 46, &random);
    world_step(world, 1);
    // A sanitizer may start one of its own.
    assert_in_range(count_threads(), before + 3, before + 4);
    world_destroy(world);
}

TEST(several_threads_play_the_golden_games) {
    assert_true(golden_games_match(NULL, 5));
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_start_only_once_a_world_is_large),
        cmocka_unit_test(several_threads_play_the_golden_games),
        cmocka_unit_test(threads_agree_while_tiles_come_go_and_mix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
