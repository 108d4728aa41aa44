// Shapes, against a plain array of cells.
#include "support/test.h"

#include "base/random.h"
#include "cells/shape.h"

enum {
    SIDE = 200,
    CORNER = -70,
};

typedef struct Canvas {
    uint8_t cells[SIDE][SIDE]; // their states
    Point corner;
    Point last_end;
    int last_state;
} Canvas;

static void draw_run(void *context, Point start, int64_t length, int state) {
    Canvas *canvas = context;
    // In reading order, and never two of one state that touch.
    assert_true(point_compare(start, canvas->last_end) >= (state == canvas->last_state));
    canvas->last_state = state;
    canvas->last_end = (Point){start.x + length, start.y};
    memset(&canvas->cells[start.y - canvas->corner.y][start.x - canvas->corner.x], state,
           (size_t)length);
}

static void expect_cells(const Shape *shape, const Canvas *expected, Point corner) {
    Canvas found = {.corner = corner, .last_end = {INT64_MIN, INT64_MIN}};
    shape_visit_runs(shape, draw_run, &found);
    assert_memory_equal(found.cells, expected->cells, sizeof found.cells);

    int64_t population = 0;
    int64_t highest = 0;
    Rect bounds = {0};
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            bool alive = found.cells[y][x];
            population += alive;
            highest = number_max(highest, found.cells[y][x]);
            bounds = rect_union(bounds, (Rect){corner.x + x, corner.y + y, alive, 1});
        }
    }
    assert_int_equal(shape_population(shape), population);
    assert_int_equal(shape_highest_state(shape), highest);
    assert_true(rect_equal(shape_bounds(shape), bounds));
}

static Shape *copy_by_chunks(const Shape *shape) {
    Shape *copy = shape_create();
    for (size_t i = 0; i < shape_chunk_count(shape); i++) {
        Point position;
        Chunk chunk;
        shape_read_chunk(shape, i, 5, &position, &chunk);
        assert_true(chunk.color == 5 && !chunk.mixed);
        shape_add_chunk(copy, position, &chunk);
    }
    return copy;
}

TEST(runs_come_back_joined_and_in_order_wherever_the_shape_is_moved) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        print_message("seed %d\n", (int)seed);
        Random random = {seed};
        int states = (int[]){2, 3, 5, 256}[seed % 4];
        Canvas expected = {0};
        Shape *shape = shape_create();
        for (uint64_t i = 0; i < seed * seed; i++) {
            int64_t x = random_between(&random, 0, SIDE - 1);
            int64_t y = random_between(&random, 0, SIDE - 1);
            int64_t length = random_between(&random, 1, i % 2 ? SIDE - x : 1);
            int drawn = (int)random_between(&random, 1, states - 1);
            shape_add_run(shape, (Point){CORNER + x, CORNER + y}, length, drawn);
            memset(&expected.cells[y][x], drawn, (size_t)length);
        }
        expect_cells(shape, &expected, (Point){CORNER, CORNER});
        assert_in_range(shape_memory_bytes(shape), shape_chunk_count(shape) * SHAPE_CHUNK_BYTES,
                        shape_chunk_count(shape) * shape_chunk_bytes(states));
        Shape *copy = copy_by_chunks(shape);
        expect_cells(copy, &expected, (Point){CORNER, CORNER});
        shape_destroy(copy);

        int64_t dx = random_between(&random, -COORDINATE_LIMIT / 2, COORDINATE_LIMIT / 2);
        int64_t dy = random_between(&random, -100, 100);
        shape_move(shape, dx, dy);
        expect_cells(shape, &expected, (Point){CORNER + dx, CORNER + dy});
        shape_destroy(shape);
    }
}

TEST(adding_nothing_makes_no_chunk) {
    Shape *shape = shape_create();
    shape_add_run(shape, (Point){5, 5}, 0, 1);
    shape_add_bits(shape, (Point){5, 5}, 0, NULL);
    shape_add_bitmap(shape, (Point){5, 5}, &(Bitmap){0});
    assert_int_equal(shape_chunk_count(shape), 0);
    shape_add_bits(shape, (Point){63, 0}, 2, NULL);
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
