// The painter, against the cells themselves and the page's colours.
#include "support/test.h"

#include "base/memory.h"
#include "base/random.h"
#include "paint/palette.h"
#include "paint/png_write.h"
#include "system/file.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

static World *make_world(const char *rule_text, WorldEngine engine) {
    Rule rule;
    assert_true(rule_parse(rule_text, &rule, &(Error){0}));
    return world_create(&(WorldConfig){.engine = engine}, &rule, 0);
}

// The colour of the square's first live quarter, and so on down.
static int naive_color(World *world, int level, Point square) {
    if (level == 0)
        return world_get(world, square);
    int color = CELL_DEAD;
    for (int i = 0; i < 4 && color == CELL_DEAD; i++)
        color = naive_color(world, level - 1, (Point){2 * square.x + i % 2, 2 * square.y + i / 2});
    return color;
}

static void check_against_cells(World *world, Rect area, int size) {
    Framing framing = framing_fit(area, size);
    assert_true(rect_has_rect(rect_refine(framing.squares, framing.level), area));
    assert_in_range(framing_width(framing), 1, size);
    assert_in_range(framing_height(framing), 1, size);
    Raster raster = raster_from_world(world, framing);
    Rect squares = framing.squares;
    for (int64_t i = 0; i < squares.w * squares.h; i++) {
        Point square = {squares.x + i % squares.w, squares.y + i / squares.w};
        assert_int_equal(raster.squares[i], naive_color(world, framing.level, square) + 1);
    }
    raster_free(&raster);
}

TEST(any_rectangle_shows_its_cells_in_their_colours_on_both_engines) {
    for (WorldEngine engine = ENGINE_TILES; engine <= ENGINE_HASH; engine++) {
        Random random = {1};
        World *world = make_world("Life", engine);
        for (int i = 0; i < 3000; i++) {
            Point cell = {random_between(&random, -150, 150), random_between(&random, -150, 150)};
            world_set(world, cell, i % COLOR_COUNT);
        }
        for (int i = 0; i < 40; i++) {
            Rect area = {random_between(&random, -200, 50), random_between(&random, -200, 50),
                         random_between(&random, 1, 300), random_between(&random, 1, 300)};
            check_against_cells(world, area, (int)random_between(&random, 2, 200));
        }
        world_destroy(world);
    }
}

TEST(a_picture_of_the_whole_plane_loses_no_cell) {
    for (WorldEngine engine = ENGINE_TILES; engine <= ENGINE_HASH; engine++) {
        World *world = make_world("Life", engine);
        world_set(world, (Point){-(INT64_C(1) << 59), 5}, 3);
        world_set(world, (Point){7, INT64_C(1) << 59}, 4);
        Raster raster = raster_from_world(world, framing_fit(RECT_EVERYWHERE, 16));
        uint8_t expected[16][16] = {[8][6] = 4, [10][8] = 5};
        assert_memory_equal(raster.squares, expected, sizeof expected);
        raster_free(&raster);
        world_destroy(world);
    }
}

TEST(an_empty_area_gives_a_picture_all_the_same) {
    assert_int_equal(framing_width(framing_fit((Rect){0}, 512)), 16);
}

static void assert_near(Rgb actual, long color, long paper, double alpha) {
    const uint8_t channels[] = {actual.b, actual.g, actual.r};
    for (int i = 0; i < 3; i++) {
        double expected =
            (double)(color >> 8 * i & 0xFF) * alpha + (double)(paper >> 8 * i & 0xFF) * (1 - alpha);
        assert_true(fabs(channels[i] - expected) <= 0.501);
    }
}

static const char *after(const char *text, const char *mark) {
    const char *found = strstr(text, mark);
    assert_non_null(found);
    return found + strlen(mark);
}

TEST(the_colours_and_their_fading_are_those_of_the_pages_dark_theme) {
    Buffer text = {0};
    assert_true(file_read(THEMES_PATH, 1 << 20, &text, &(Error){0}));
    double first = strtod(after(text.data, "FIRST_DYING_ALPHA = "), NULL);
    double last = strtod(after(text.data, "LAST_DYING_ALPHA = "), NULL);
    const char *at = after(after(text.data, "dark: {"), "paper: '#");
    long paper = strtol(at, NULL, 16);
    at = after(at, "[");

    for (int color = 0; color < COLOR_COUNT; color++) {
        at = after(at, "'#");
        long rgb = strtol(at, NULL, 16);
        for (int states = 2; states <= 16; states++) {
            Rgb palette[PALETTE_SIZE];
            palette_fill(palette, states);
            assert_near(palette[PALETTE_PAPER], paper, paper, 1);
            assert_near(palette[palette_index(color, 1, states)], rgb, paper, 1);
            for (int dying = 2; dying < states; dying++)
                assert_near(palette[palette_index(color, dying, states)], rgb, paper,
                            first + (last - first) * (dying - 2) / (states - 2));
        }
    }
    buffer_free(&text);
}

TEST(every_state_of_every_colour_has_an_index_below_the_next_colours) {
    for (int states = 2; states <= RULE_MAX_STATES; states++) {
        for (int color = 0; color + 1 < COLOR_COUNT; color++)
            assert_true(palette_index(color, states - 1, states) <
                        palette_index(color + 1, 1, states));
        assert_true(palette_index(COLOR_COUNT - 1, states - 1, states) < PALETTE_SIZE - 1);
    }
}

TEST(a_png_shows_a_dying_cell_faded_in_its_colour_with_lines_between_cells) {
    World *world = make_world("/2/3", ENGINE_AUTO);
    world_set(world, (Point){-1, 0}, 15);
    world_step(world, 1);
    world_set(world, (Point){0, 0}, 2);
    Raster raster = raster_from_world(world, framing_fit((Rect){-1, 0, 2, 1}, 16));
    Buffer bytes = {0};
    assert_true(raster_write_png(&raster, &bytes, &(Error){0}));

    png_image png = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(&png, bytes.data, bytes.length));
    assert_int_equal(png.width, 16);
    assert_int_equal(png.height, 8);
    png.format = PNG_FORMAT_RGB;
    Rgb pixels[8][16];
    assert_true(png_image_finish_read(&png, NULL, pixels, 0, NULL));
    Rgb palette[PALETTE_SIZE];
    palette_fill(palette, 3);
    for (int i = 0; i < 8 * 16; i++) {
        int x = i % 16, y = i / 16;
        int index = x < 8 ? palette_index(15, 2, 3) : palette_index(2, 1, 3);
        assert_memory_equal(&pixels[y][x], &palette[x % 8 == 7 || y == 7 ? PALETTE_PAPER : index],
                            sizeof(Rgb));
    }
    buffer_free(&bytes);
    raster_free(&raster);
    world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_rectangle_shows_its_cells_in_their_colours_on_both_engines),
        cmocka_unit_test(a_picture_of_the_whole_plane_loses_no_cell),
        cmocka_unit_test(an_empty_area_gives_a_picture_all_the_same),
        cmocka_unit_test(the_colours_and_their_fading_are_those_of_the_pages_dark_theme),
        cmocka_unit_test(every_state_of_every_colour_has_an_index_below_the_next_colours),
        cmocka_unit_test(a_png_shows_a_dying_cell_faded_in_its_colour_with_lines_between_cells),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
