// Shrinks images, with all of a word's pixels at once.
#include "cells/thumbnail.h"

#define EVEN_BITS UINT64_C(0x5555555555555555)

// In each even bit, that of the pair's first live pixel. Given `alive` twice, whether there is one.
static uint64_t merge_pairs(uint64_t plane, uint64_t alive) {
    return (plane | (plane >> 1 & ~alive)) & EVEN_BITS;
}

// The same for the four pixels of two rows.
static uint64_t merge_squares(uint64_t upper, uint64_t upper_alive, uint64_t lower,
                              uint64_t lower_alive) {
    return merge_pairs(upper, upper_alive) |
           (merge_pairs(lower, lower_alive) & ~merge_pairs(upper_alive, upper_alive));
}

// Brings each byte's even bits together in its low half.
static uint64_t pack_bytes(uint64_t bits) {
    bits = (bits | bits >> 1) & 0x3333333333333333;
    return (bits | bits >> 2) & 0x0F0F0F0F0F0F0F0F;
}

// Brings the even bytes together in the word's low half.
static uint64_t pack_word(uint64_t bytes) {
    bytes &= 0x00FF00FF00FF00FF;
    bytes = (bytes | bytes >> 8) & 0x0000FFFF0000FFFF;
    return (bytes | bytes >> 16) & 0x00000000FFFFFFFF;
}

static uint64_t pack_row(uint64_t even_bits) {
    uint64_t nibbles = pack_bytes(even_bits);
    return pack_word(nibbles | nibbles >> 4);
}

static void halve_chunk(Chunk *chunk, size_t rows) {
    uint64_t *alive = chunk->alive.rows;
    for (size_t y = 0; y < rows / 2; y++) {
        uint64_t upper = alive[2 * y];
        uint64_t lower = alive[2 * y + 1];
        for (int bit = 0; chunk->mixed && bit < COLOR_BITS; bit++) {
            uint64_t *plane = chunk->planes[bit].rows;
            plane[y] = pack_row(merge_squares(plane[2 * y], upper, plane[2 * y + 1], lower));
        }
        alive[y] = pack_row(merge_pairs(upper | lower, 0));
    }
}

void chunk_shrink(Chunk *chunk, int halvings) {
    chunk_drop_states(chunk, 2);
    for (int i = 0; i < halvings; i++)
        halve_chunk(chunk, CHUNK_SIDE >> i);
}

// Without colours to choose among, eight rows can be merged before anything is packed.
static uint64_t shrink_band(const uint64_t rows[THUMBNAIL_SIDE]) {
    uint64_t any = rows[0] | rows[1] | rows[2] | rows[3] | rows[4] | rows[5] | rows[6] | rows[7];
    any |= any >> 4;
    any |= any >> 2;
    any |= any >> 1;
    return (any & 0x0101010101010101) * 0x0102040810204080 >> 56;
}

Thumbnail thumbnail_from_chunk(Chunk *chunk) {
    chunk_drop_states(chunk, 2);
    Thumbnail thumbnail = {0};
    if (!chunk->mixed) {
        for (size_t y = 0; y < THUMBNAIL_SIDE; y++)
            thumbnail.alive |= shrink_band(&chunk->alive.rows[y * 8]) << y * THUMBNAIL_SIDE;
        for (int bit = 0; bit < COLOR_BITS; bit++)
            thumbnail.planes[bit] = chunk->color >> bit & 1 ? thumbnail.alive : 0;
        return thumbnail;
    }
    chunk_shrink(chunk, THUMBNAIL_HALVINGS);
    for (int y = 0; y < THUMBNAIL_SIDE; y++) {
        thumbnail.alive |= chunk->alive.rows[y] << y * THUMBNAIL_SIDE;
        for (int bit = 0; bit < COLOR_BITS; bit++)
            thumbnail.planes[bit] |= chunk->planes[bit].rows[y] << y * THUMBNAIL_SIDE;
    }
    return thumbnail;
}

static uint64_t halve_plane(uint64_t plane, uint64_t alive) {
    return pack_word(
        pack_bytes(merge_squares(plane, alive, plane >> THUMBNAIL_SIDE, alive >> THUMBNAIL_SIDE)));
}

Thumbnail thumbnail_shrink(Thumbnail thumbnail, int halvings) {
    for (int i = 0; i < halvings && i < THUMBNAIL_HALVINGS; i++) {
        for (int bit = 0; bit < COLOR_BITS; bit++)
            if (thumbnail.planes[bit])
                thumbnail.planes[bit] = halve_plane(thumbnail.planes[bit], thumbnail.alive);
        thumbnail.alive = halve_plane(thumbnail.alive, thumbnail.alive);
    }
    return thumbnail;
}

void thumbnail_add(Thumbnail *thumbnail, const Thumbnail *part, int x, int y) {
    int shift = y * THUMBNAIL_SIDE + x;
    thumbnail->alive |= part->alive << shift;
    for (int bit = 0; bit < COLOR_BITS; bit++)
        thumbnail->planes[bit] |= part->planes[bit] << shift;
}
