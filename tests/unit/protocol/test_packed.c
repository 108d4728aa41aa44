// The packed encoding, against a decoder that knows only the documentation.
#include "support/test.h"

#include "base/memory.h"
#include "base/random.h"
#include "protocol/packed.h"
#include "support/unpack.h"

static void draw(Chunk *chunk, Random *random, int alive_per_4096, int colors) {
    chunk_clear(chunk);
    int first_color = (int)random_between(random, 0, COLOR_COUNT - colors);
    for (int i = 0; i < PICTURE_PIXELS; i++)
        if (random_between(random, 1, PICTURE_PIXELS) <= alive_per_4096)
            chunk_set(chunk, i % CHUNK_SIDE, i / CHUNK_SIDE,
                      first_color + (int)random_between(random, 0, colors - 1));
}

static void age(Chunk *chunk, Random *random, int states) {
    for (int i = 0; i < PICTURE_PIXELS; i++)
        if (chunk_get(chunk, i % CHUNK_SIDE, i / CHUNK_SIDE) != CELL_DEAD)
            chunk_set_state(chunk, i % CHUNK_SIDE, i / CHUNK_SIDE,
                            (int)random_between(random, 1, states - 1));
}

// Returns the length of the text.
static size_t send_states(const Chunk *before, const Chunk *after, bool states, Picture *picture) {
    Buffer text = {0};
    (states ? packed_write_chunk : packed_write_live_cells)(&text, (Point){-3, 15625000000}, before,
                                                            after);
    const char *opening = ",-3,15625000000,\"";
    assert_memory_equal(text.data, opening, strlen(opening));
    buffer_truncate(&text, text.length - 1);
    assert_true(unpack_chunk(text.data + strlen(opening), picture));
    for (int i = 0; i < PICTURE_PIXELS; i++) {
        int state = chunk_get_state(after, i % CHUNK_SIDE, i / CHUNK_SIDE);
        bool is_shown = state == 1 || (state > 1 && states);
        assert_int_equal(picture->pixels[i],
                         is_shown ? chunk_get(after, i % CHUNK_SIDE, i / CHUNK_SIDE) + 1 : 0);
        assert_int_equal(picture->ages[i], is_shown ? state - 1 : 0);
    }
    size_t length = text.length - strlen(opening);
    buffer_free(&text);
    return length;
}

static size_t send(const Chunk *before, const Chunk *after, Picture *picture) {
    return send_states(before, after, true, picture);
}

TEST(any_chunk_can_be_made_of_any_other) {
    const int densities[] = {0, 1, 40, 700, 2048, 3500, 4095, 4096};
    const int color_counts[] = {1, 2, 16};
    Random random = {1};
    Chunk before;
    Chunk after;
    Picture picture = {0};
    chunk_clear(&before);
    for (int round = 0; round < 600; round++) {
        draw(&after, &random, densities[random_next(&random) % ARRAY_LENGTH(densities)],
             color_counts[random_next(&random) % ARRAY_LENGTH(color_counts)]);
        send(round % 4 ? &before : NULL, &after, &picture);
        before = after;
    }
}

TEST(a_crowded_corner_and_one_far_pixel_survive_a_long_gap) {
    Chunk chunk;
    Picture picture;
    chunk_clear(&chunk);
    for (int i = 0; i < 2000; i++)
        chunk_set(&chunk, i % CHUNK_SIDE, i / CHUNK_SIDE, 1);
    chunk_set(&chunk, 63, 63, 1);
    send(NULL, &chunk, &picture);
}

TEST(no_one_coloured_chunk_is_much_longer_than_its_bitmap) {
    Random random = {2};
    Chunk chunk;
    Picture picture;
    for (int density = 0; density <= PICTURE_PIXELS; density += 128) {
        draw(&chunk, &random, density, 1);
        assert_in_range(send(NULL, &chunk, &picture), 1, PICTURE_PIXELS / 6 + 6);
    }
}

TEST(dying_cells_reach_those_who_know_of_states_and_are_dead_to_the_rest) {
    const int densities[] = {0, 3, 700, 4096};
    const int state_counts[] = {2, 3, 4, 25, 256};
    Random random = {3};
    Chunk before;
    Chunk after;
    Picture with = {0};
    Picture without = {0};
    chunk_clear(&before);
    for (int round = 0; round < 300; round++) {
        if (round % 3 == 0)
            draw(&after, &random, densities[random_next(&random) % ARRAY_LENGTH(densities)], 16);
        age(&after, &random, state_counts[random_next(&random) % ARRAY_LENGTH(state_counts)]);
        send_states(round % 4 ? &before : NULL, &after, true, &with);
        send_states(round % 4 ? &before : NULL, &after, false, &without);
        before = after;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_chunk_can_be_made_of_any_other),
        cmocka_unit_test(a_crowded_corner_and_one_far_pixel_survive_a_long_gap),
        cmocka_unit_test(no_one_coloured_chunk_is_much_longer_than_its_bitmap),
        cmocka_unit_test(dying_cells_reach_those_who_know_of_states_and_are_dead_to_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
