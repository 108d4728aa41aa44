// The progress line of `lifeboard run`, on a clock that the test drives.
#include "support/test.h"

#include "cli/run_progress.h"

#include <stdio.h>
#include <stdlib.h>

// Each look at this clock takes 10 ms.
static int64_t now_ns(void *looks) {
    return ++*(int64_t *)looks * 10 * MILLISECOND_NS;
}

// Steps a glider on tiles and returns what the terminal got.
static char *watch(int64_t generations) {
    static const Point glider[] = {{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}};
    Rule rule = rule_life();
    World *world = world_create(&(WorldConfig){.engine = ENGINE_TILES}, &rule, 0);
    for (int i = 0; i < 5; i++)
        world_set(world, glider[i], 0);
    char *shown;
    size_t length;
    FILE *terminal = open_memstream(&shown, &length);
    Clock clock = {.now_ns = now_ns, .context = &(int64_t){0}};
    Progress progress = progress_begin(clock, terminal, (double)generations);
    assert_int_equal(progress_advance(&progress, world, generations), STEP_DONE);
    int64_t stepping_ns = progress_end(&progress);
    assert_int_equal(world_generation(world), generations);
    assert_in_range(stepping_ns, 1, now_ns(clock.context));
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
    char *shown = watch(1000000);
    int percent;
    int generation;
    int seconds;
    // NOLINTNEXTLINE(cert-err34-c)
    assert_int_equal(sscanf(shown, "\r\033[K%d%%  generation %d  5 cells  %d s left", &percent,
                            &generation, &seconds),
                     3);
    assert_int_equal(percent, generation / 10000);
    // The first line comes after half a second.
    assert_in_range(seconds, 0.45 * (1e6 - generation) / generation,
                    0.6 * (1e6 - generation) / generation + 1);
    assert_contains(shown, "  5 cells  0 s left\r");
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
