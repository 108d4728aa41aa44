// Quadtrees as values, and as bytes.
#include "base/memory.h"
#include "cells/quadtree_codec.h"
#include "cells/tree/tree.h"
#include "support/test.h"
#include "unit/life/scene.h"

#include <stdlib.h>

static World *colorful_world(void) {
    World *world = scene_world("B3/S23", NULL, 1);
    Random random = {1};
    scene_soup(world, (Rect){-20, -9, 30, 20}, ANY_COLOR, &random);
    scene_soup(world, (Rect){1000, -5000, 20, 20}, 7, &random);
    scene_draw(world, (Point){COORDINATE_LIMIT - 3, -COORDINATE_LIMIT}, GLIDER_PICTURE, 15);
    return world;
}

static Buffer encode(Quadtree *cells) {
    Buffer bytes = {0};
    quadtree_encode(cells, &bytes);
    quadtree_destroy(cells);
    return bytes;
}

static Buffer colorful_bytes(void) {
    World *world = colorful_world();
    Buffer bytes = encode(world_take_tree(world, RECT_EVERYWHERE));
    world_destroy(world);
    return bytes;
}

static void seal(Buffer *bytes) {
    uint64_t sum = quadtree_checksum(bytes->data, bytes->length - 8);
    for (size_t i = 0; i < 8; i++)
        bytes->data[bytes->length - 8 + i] = (char)(sum >> 8 * i);
}

TEST(bytes_give_back_every_cell_and_colour) {
    World *world = colorful_world();
    Buffer bytes = colorful_bytes();
    Quadtree *cells = quadtree_decode(bytes.data, bytes.length, SIZE_MAX, &(Error){0});
    assert_int_equal(quadtree_population(cells), world_population(world));
    assert_true(rect_equal(quadtree_bounds(cells), world_bounds(world)));
    Chunk ours;
    Chunk theirs;
    assert_true(quadtree_read_chunk(cells, 2, (Point){-1, -1}, &ours));
    world_read_chunk(world, 2, (Point){-1, -1}, &theirs);
    assert_true(chunk_equal(&ours, &theirs));

    World *again = world_from_tree(&(WorldConfig){0}, world_rule(world), 0, cells, &(Error){0});
    assert_int_equal(scene_hash(again), scene_hash(world));
    world_destroy(again);
    world_destroy(world);
    quadtree_destroy(cells);
    buffer_free(&bytes);
}

// Stored boards hold these bytes, so they must never change their meaning.
TEST(the_bytes_of_a_small_tree_are_as_documented) {
    static const uint8_t expected[] = {
        1,                                                       // the version
        1,    1,    0,    1, 0,                                  // a cell at (0, 0)
        1,    1,    0,    3, 0, 1, 0, 2,    0, 0, 0, 0, 0, 0, 0, // two, in colours 0 and 1
        3,    0x70, 0x65, 0, 0,                                  // those, and the one in colour 5
        0x50, 0,    0,    0, 0, 0, 0, 0x90, 1,                   // levels 6 and 7
        0xD0, 1,                                                 // the root
    };
    World *world = scene_world("B3/S23", NULL, 1);
    world_set(world, (Point){0, 0}, 0);
    world_set(world, (Point){1, 0}, 1);
    world_set(world, (Point){16, 0}, 5);
    Buffer bytes = encode(world_take_tree(world, RECT_EVERYWHERE));
    assert_int_equal(bytes.length, sizeof expected + 8);
    assert_memory_equal(bytes.data, expected, sizeof expected);
    assert_int_equal(quadtree_checksum(expected, sizeof expected), 0x4D8015CFF7755BB1);
    buffer_free(&bytes);
    world_destroy(world);
}

TEST(equal_cells_give_equal_bytes_however_they_came) {
    World *world = colorful_world();
    Rect near = {-100, -100, 200, 200};
    Quadtree *all = world_take_tree(world, RECT_EVERYWHERE);
    Quadtree *clipped = quadtree_clip(all, near);
    Quadtree *away = quadtree_move(clipped, (Point){1000003, -77}, SIZE_MAX, &(Error){0});
    Buffer bytes[] = {encode(world_take_tree(world, near)), encode(clipped),
                      encode(quadtree_move(away, (Point){-1000003, 77}, SIZE_MAX, &(Error){0}))};
    for (size_t i = ARRAY_LENGTH(bytes); i-- > 0;) {
        assert_int_equal(bytes[i].length, bytes[0].length);
        assert_memory_equal(bytes[i].data, bytes[0].data, bytes[0].length);
        buffer_free(&bytes[i]);
    }
    quadtree_destroy(away);
    quadtree_destroy(all);
    world_destroy(world);
}

TEST(any_cut_or_flipped_bit_is_found) {
    Buffer bytes = colorful_bytes();
    for (size_t at = 0; at < bytes.length; at++) {
        Error error = {0};
        assert_null(quadtree_decode(bytes.data, at, SIZE_MAX, &error));
        bytes.data[at] ^= (char)(1 << at % 8);
        assert_null(quadtree_decode(bytes.data, bytes.length, SIZE_MAX, &error));
        assert_int_equal(error.code, ERROR_STORAGE);
        bytes.data[at] ^= (char)(1 << at % 8);
    }
    buffer_free(&bytes);
}

TEST(damage_with_a_right_checksum_gives_an_error_or_a_sound_tree) {
    Buffer bytes = colorful_bytes();
    int refused = 0;
    for (size_t bit = 0; bit < (bytes.length - 8) * 8; bit += 3) {
        bytes.data[bit / 8] ^= (char)(1 << bit % 8);
        seal(&bytes);
        Quadtree *cells = quadtree_decode(bytes.data, bytes.length, SIZE_MAX, &(Error){0});
        refused += !cells;
        if (cells) {
            Shape *shape = quadtree_expand(cells, SIZE_MAX);
            assert_int_equal(shape_population(shape), quadtree_population(cells));
            assert_true(rect_equal(shape_bounds(shape), quadtree_bounds(cells)));
            shape_destroy(shape);
        }
        quadtree_destroy(cells);
        bytes.data[bit / 8] ^= (char)(1 << bit % 8);
    }
    assert_true(refused > 0);
    buffer_free(&bytes);
}

TEST(decoding_keeps_to_its_memory_limit) {
    Buffer bytes = colorful_bytes();
    Error error;
    assert_null(quadtree_decode(bytes.data, bytes.length, 1000, &error));
    assert_int_equal(error.code, ERROR_TOO_LARGE);
    buffer_free(&bytes);
}

TEST(a_shape_of_scattered_cells_comes_back_from_a_tree) {
    Shape *shape = shape_create();
    Random random = {1};
    for (int i = 0; i < 5000; i++)
        shape_add_run(shape, (Point){random_between(&random, -1e15, 1e15), i * INT64_C(999999)}, 3,
                      1);
    Quadtree *cells = quadtree_from_shape(shape, 3);
    Shape *again = quadtree_expand(cells, SIZE_MAX);
    assert_int_equal(shape_population(again), 15000);
    assert_true(rect_equal(shape_bounds(again), shape_bounds(shape)));
    shape_destroy(again);
    shape_destroy(shape);
    quadtree_destroy(cells);
}

TEST(an_empty_tree_has_no_cells_and_survives_as_bytes) {
    Shape *shape = shape_create();
    Buffer bytes = encode(quadtree_from_shape(shape, 3));
    Quadtree *cells = quadtree_decode(bytes.data, bytes.length, 0, &(Error){0});
    assert_int_equal(quadtree_population(cells), 0);
    assert_true(rect_is_empty(quadtree_bounds(cells)));
    quadtree_destroy(cells);
    buffer_free(&bytes);
    shape_destroy(shape);
}

TEST(counts_stop_at_the_largest_number_and_a_part_is_still_exact) {
    Quadtree *field = scene_blinker_field(TREE_MAX_LEVEL);
    assert_int_equal(quadtree_population(field), INT64_MAX);
    assert_int_equal(quadtree_chunk_count(field), INT64_MAX);
    assert_int_equal(quadtree_node_count(field), TREE_MAX_LEVEL - LEAF_LEVEL + 1);
    assert_null(quadtree_expand(field, SIZE_MAX));

    Quadtree *strip = quadtree_clip(field, (Rect){-COORDINATE_LIMIT, 8, 2 * COORDINATE_LIMIT, 1});
    assert_int_equal(quadtree_population(strip), COORDINATE_LIMIT / 8 * 3);
    quadtree_destroy(strip);
    quadtree_destroy(field);
}

TEST(a_move_keeps_within_the_grid_and_its_memory) {
    Quadtree *field = scene_blinker_field(TREE_MAX_LEVEL);
    Error error;
    Quadtree *moved = quadtree_move(field, (Point){6, -8}, SIZE_MAX, &error);
    assert_int_equal(quadtree_bounds(moved).y, -COORDINATE_LIMIT);
    assert_null(quadtree_move(field, (Point){7, 0}, SIZE_MAX, &error));
    assert_int_equal(error.code, ERROR_OUT_OF_RANGE);
    assert_null(quadtree_move(field, (Point){0, INT64_MIN}, SIZE_MAX, &error));
    assert_null(quadtree_move(field, (Point){1, 1}, 1000, &error));
    assert_int_equal(error.code, ERROR_TOO_LARGE);
    quadtree_destroy(moved);
    quadtree_destroy(field);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_give_back_every_cell_and_colour),
        cmocka_unit_test(the_bytes_of_a_small_tree_are_as_documented),
        cmocka_unit_test(equal_cells_give_equal_bytes_however_they_came),
        cmocka_unit_test(any_cut_or_flipped_bit_is_found),
        cmocka_unit_test(damage_with_a_right_checksum_gives_an_error_or_a_sound_tree),
        cmocka_unit_test(decoding_keeps_to_its_memory_limit),
        cmocka_unit_test(a_shape_of_scattered_cells_comes_back_from_a_tree),
        cmocka_unit_test(an_empty_tree_has_no_cells_and_survives_as_bytes),
        cmocka_unit_test(counts_stop_at_the_largest_number_and_a_part_is_still_exact),
        cmocka_unit_test(a_move_keeps_within_the_grid_and_its_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
