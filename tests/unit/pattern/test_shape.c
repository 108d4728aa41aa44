// Shapes, against a plain array of cells.
#include "support/test.h"

#include "base/random.h"
#include "cells/shape.h"

enum {
    SIDE = 200,
    CORNER = -70,
};

typedef struct Canvas {
    bool cells[SIDE][SIDE];
    Point corner;
    Point last_end;
} Canvas;

static void draw_run(void *context, Point start, int64_t length) {
    Canvas *canvas = context;
    // In reading order, and never two that touch.
    assert_true(start.y > canvas->last_end.y ||
                (start.y == canvas->last_end.y && start.x > canvas->last_end.x));
    canvas->last_end = (Point){start.x + length, start.y};
    memset(&canvas->cells[start.y - canvas->corner.y][start.x - canvas->corner.x], true,
           (size_t)length);
}

static void expect_cells(const Shape *shape, const Canvas *expected, Point corner) {
    Canvas found = {.corner = corner, .last_end = {INT64_MIN, INT64_MIN}};
    shape_visit_runs(shape, draw_run, &found);
    assert_memory_equal(found.cells, expected->cells, sizeof found.cells);

    int64_t population = 0;
    Rect bounds = {0};
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            population += found.cells[y][x];
            bounds = rect_union(bounds, (Rect){corner.x + x, corner.y + y, found.cells[y][x], 1});
        }
    }
    assert_int_equal(shape_population(shape), population);
    assert_true(rect_equal(shape_bounds(shape), bounds));
}

TEST(runs_come_back_joined_and_in_order_wherever_the_shape_is_moved) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        print_message("seed %d\n", (int)seed);
        Random random = {seed};
        Canvas expected = {0};
        Shape *shape = shape_create();
        for (uint64_t i = 0; i < seed * seed; i++) {
            int64_t x = random_between(&random, 0, SIDE - 1);
            int64_t y = random_between(&random, 0, SIDE - 1);
            int64_t length = random_between(&random, 1, i % 2 ? SIDE - x : 1);
            shape_add_run(shape, (Point){CORNER + x, CORNER + y}, length);
            memset(&expected.cells[y][x], true, (size_t)length);
        }
        expect_cells(shape, &expected, (Point){CORNER, CORNER});

        int64_t dx = random_between(&random, -COORDINATE_LIMIT / 2, COORDINATE_LIMIT / 2);
        int64_t dy = random_between(&random, -100, 100);
        shape_move(shape, dx, dy);
        expect_cells(shape, &expected, (Point){CORNER + dx, CORNER + dy});
        shape_destroy(shape);
    }
}

TEST(adding_nothing_makes_no_chunk) {
    Shape *shape = shape_create();
    shape_add_run(shape, (Point){5, 5}, 0);
    shape_add_bits(shape, (Point){5, 5}, 0);
    shape_add_bitmap(shape, (Point){5, 5}, &(Bitmap){0});
    assert_int_equal(shape_chunk_count(shape), 0);
    shape_add_bits(shape, (Point){63, 0}, 2);
    assert_int_equal(shape_chunk_count(shape), 1);
    shape_destroy(shape);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_come_back_joined_and_in_order_wherever_the_shape_is_moved),
        cmocka_unit_test(adding_nothing_makes_no_chunk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
