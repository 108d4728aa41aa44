// The progress line of `lifeboard run`, on a clock that the test drives.
#include "support/test.h"

#include "cli/run_progress.h"

#include <stdio.h>
#include <stdlib.h>

// On this clock each generation takes 10 ms.
static int64_t now_ns(void *world) {
    return 1 + world_generation(world) * 10 * MILLISECOND_NS;
}

// Steps a blinker and returns what the terminal got.
static char *watch(int64_t generations) {
    Rule rule = rule_life();
    World *world = world_create(&(WorldConfig){0}, &rule, 0);
    for (int x = 0; x < 3; x++)
        world_set(world, (Point){x, 0}, 0);
    char *shown;
    size_t length;
    FILE *terminal = open_memstream(&shown, &length);
    int64_t stepping_ns;
    Clock clock = {.now_ns = now_ns, .context = world};
    assert_int_equal(progress_step(world, generations, &clock, terminal, &stepping_ns),
                     generations);
    assert_int_equal(world_generation(world), generations);
    assert_int_equal(stepping_ns, generations * 10 * MILLISECOND_NS);
    fclose(terminal);
    world_destroy(world);
    return shown;
}

TEST(a_short_run_shows_nothing) {
    char *shown = watch(40);
    assert_string_equal(shown, "");
    free(shown);
}

TEST(a_long_run_shows_how_far_it_is_and_wipes_the_line) {
    char *shown = watch(1000);
    assert_contains(shown, "\r\033[K5%  generation 55  3 cells  9 s left\r");
    assert_contains(shown, "99%");
    assert_string_equal(strrchr(shown, '\r'), "\r\033[K");
    free(shown);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_run_shows_nothing),
        cmocka_unit_test(a_long_run_shows_how_far_it_is_and_wipes_the_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
