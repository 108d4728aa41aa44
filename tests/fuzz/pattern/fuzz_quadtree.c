// Fuzzes the bytes of a quadtree. Each input gets a right checksum, so that it is read on.
#include "check.h"

#include "cells/quadtree_codec.h"

#include <assert.h>
#include <string.h>

enum {
    MAX_BYTES = 1 << 20
};

// Moving a tree away and back makes every node anew, and must give the same bytes.
static void check_round_trip(const Quadtree *cells) {
    Error error;
    Quadtree *away = quadtree_move(cells, (Point){3, -70}, MAX_BYTES, &error);
    Quadtree *back = away ? quadtree_move(away, (Point){-3, 70}, MAX_BYTES, &error) : NULL;
    if (back) {
        assert(quadtree_population(away) == quadtree_population(cells));
        Buffer before = {0};
        Buffer after = {0};
        quadtree_encode(cells, &before);
        quadtree_encode(back, &after);
        assert(before.length == after.length && memcmp(before.data, after.data, after.length) == 0);
        buffer_free(&before);
        buffer_free(&after);
    }
    quadtree_destroy(away);
    quadtree_destroy(back);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Buffer bytes = {0};
    buffer_append(&bytes, data, size);
    uint64_t sum = quadtree_checksum(data, size);
    for (int i = 0; i < 8; i++)
        buffer_append_char(&bytes, (char)(sum >> 8 * i));

    Error error = {0};
    Quadtree *cells = quadtree_decode(bytes.data, bytes.length, MAX_BYTES, &error);
    if (cells) {
        Chunk chunk;
        quadtree_read_chunk(cells, (int)(size % 8), (Point){0, 0}, &chunk);
        check_round_trip(cells);
    } else {
        assert(error.code == ERROR_STORAGE || error.code == ERROR_TOO_LARGE);
    }
    quadtree_destroy(cells);
    buffer_free(&bytes);
    return 0;
}
