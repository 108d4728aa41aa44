// Hashes, counts and shrinks one chunk.
#include "life/tiles/totals.h"

#include "base/random.h"
#include "cells/block.h"

#include <string.h>

enum {
    BAND_ROWS = 8 // are hashed and counted together, or skipped if they are empty
};

// Four chains, so that the multiplications overlap.
static uint64_t hash_band(uint64_t key, const uint64_t rows[BAND_ROWS]) {
    uint64_t hash = 0;
    for (size_t i = 0; i < BAND_ROWS / 2; i++) {
        key = key * 0x9E3779B97F4A7C15 + 1;
        hash += random_mix(random_mix(key ^ rows[2 * i]) ^ rows[2 * i + 1]);
    }
    return hash;
}

static int count_rows(const uint64_t *rows, size_t count) {
    int cells = 0;
    for (size_t y = 0; y < count; y += 4) {
        Block words;
        memcpy(&words, &rows[y], sizeof words);
        cells += block_count(&words);
    }
    return cells;
}

Totals totals_of_chunk(uint64_t key, Point position, Chunk *chunk) {
    Totals totals = {.bounds = bitmap_bounds(&chunk->alive)};
    if (rect_is_empty(totals.bounds))
        return totals;

    key = random_mix(random_mix(key ^ (uint64_t)position.x) ^ (uint64_t)position.y);
    uint64_t hash =
        random_mix(random_mix(key + (chunk->mixed ? COLOR_COUNT : chunk->color)) + chunk->age_bits);
    for (int64_t y = totals.bounds.y & -BAND_ROWS; y < totals.bounds.y + totals.bounds.h;
         y += BAND_ROWS) {
        totals.population += count_rows(&chunk->alive.rows[y], BAND_ROWS);
        hash = hash_band(hash + (uint64_t)y, &chunk->alive.rows[y]);
        for (int bit = 0; chunk->mixed && bit < COLOR_BITS; bit++)
            hash = hash_band(hash, &chunk->planes[bit].rows[y]);
        for (int bit = 0; bit < chunk->age_bits; bit++)
            hash = hash_band(hash, &chunk->ages[bit].rows[y]);
    }
    totals.stamp = hash;
    totals.bounds.x += position.x * CHUNK_SIDE;
    totals.bounds.y += position.y * CHUNK_SIDE;
    totals.thumbnail = thumbnail_from_chunk(chunk);
    return totals;
}

int totals_count_color(const Chunk *chunk, int color) {
    if (!chunk->mixed)
        return color == chunk->color ? count_rows(chunk->alive.rows, CHUNK_SIDE) : 0;
    Bitmap cells;
    chunk_find_color(chunk, color, &cells);
    return count_rows(cells.rows, CHUNK_SIDE);
}
