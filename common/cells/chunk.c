// A chunk: 64x64 cells with their colours.
#include "cells/chunk.h"

#include <string.h>

static uint64_t used_columns(const Bitmap *bitmap) {
    uint64_t columns = 0;
    for (int y = 0; y < CHUNK_SIDE; y++)
        columns |= bitmap->rows[y];
    return columns;
}

bool bitmap_is_empty(const Bitmap *bitmap) {
    return used_columns(bitmap) == 0;
}

int bitmap_count(const Bitmap *bitmap) {
    int count = 0;
    for (int y = 0; y < CHUNK_SIDE; y++)
        if (bitmap->rows[y])
            count += __builtin_popcountll(bitmap->rows[y]);
    return count;
}

Rect bitmap_bounds(const Bitmap *bitmap) {
    uint64_t columns = used_columns(bitmap);
    if (!columns)
        return (Rect){0};
    int top = 0;
    int bottom = CHUNK_SIDE;
    while (!bitmap->rows[top])
        top++;
    while (!bitmap->rows[bottom - 1])
        bottom--;
    int left = __builtin_ctzll(columns);
    return (Rect){left, top, CHUNK_SIDE - __builtin_clzll(columns) - left, bottom - top};
}

void bitmap_from_rect(Bitmap *bitmap, Point position, Rect area) {
    Rect whole = chunk_area(position);
    Rect part = rect_intersect(whole, area);
    *bitmap = (Bitmap){0};
    for (int64_t y = part.y; y < part.y + part.h; y++)
        bitmap->rows[y - whole.y] = UINT64_MAX >> (CHUNK_SIDE - part.w) << (part.x - whole.x);
}

void bitmap_keep(Bitmap *bitmap, const Bitmap *mask) {
    for (int y = 0; y < CHUNK_SIDE; y++)
        bitmap->rows[y] &= mask->rows[y];
}

void chunk_clear(Chunk *chunk) {
    memset(chunk, 0, offsetof(Chunk, planes));
}

void chunk_clear_mixed(Chunk *chunk) {
    memset(chunk, 0, offsetof(Chunk, ages));
    chunk->mixed = true;
}

static void spread_into_planes(Chunk *chunk) {
    for (int bit = 0; bit < COLOR_BITS; bit++)
        chunk->planes[bit] = chunk->color >> bit & 1 ? chunk->alive : (Bitmap){0};
    chunk->mixed = true;
}

// Gets the chunk ready to hold cells of `color` beside those that it has.
static void admit_color(Chunk *chunk, int color) {
    if (chunk->mixed || chunk->color == color)
        return;
    if (bitmap_is_empty(&chunk->alive))
        chunk->color = (uint8_t)color;
    else
        spread_into_planes(chunk);
}

static void write_bits(uint64_t *row, uint64_t mask, uint64_t bits) {
    *row = (*row & ~mask) | (bits & mask);
}

int chunk_get(const Chunk *chunk, int x, int y) {
    if (!(chunk->alive.rows[y] >> x & 1))
        return CELL_DEAD;
    int color = 0;
    for (int bit = 0; bit < COLOR_BITS; bit++)
        color |= (int)(chunk_plane_row(chunk, bit, y) >> x & 1) << bit;
    return color;
}

int chunk_get_state(const Chunk *chunk, int x, int y) {
    int age = 0;
    for (int bit = 0; bit < chunk->age_bits; bit++)
        age |= (int)(chunk->ages[bit].rows[y] >> x & 1) << bit;
    return age + (int)(chunk->alive.rows[y] >> x & 1);
}

void chunk_set_state(Chunk *chunk, int x, int y, int state) {
    uint64_t cell = UINT64_C(1) << x;
    int age = state - 1;
    while (age >> chunk->age_bits)
        chunk->ages[chunk->age_bits++] = (Bitmap){0};
    for (int bit = 0; bit < chunk->age_bits; bit++)
        write_bits(&chunk->ages[bit].rows[y], cell, age >> bit & 1 ? cell : 0);
}

void chunk_set(Chunk *chunk, int x, int y, int color) {
    uint64_t cell = UINT64_C(1) << x;
    bool alive = color != CELL_DEAD;
    if (alive)
        admit_color(chunk, color);
    write_bits(&chunk->alive.rows[y], cell, alive ? cell : 0);
    for (int bit = 0; chunk->mixed && bit < COLOR_BITS; bit++)
        write_bits(&chunk->planes[bit].rows[y], cell, alive && color >> bit & 1 ? cell : 0);
    chunk_set_state(chunk, x, y, 1);
}

void chunk_find_color(const Chunk *chunk, int color, Bitmap *cells) {
    *cells = chunk->mixed || chunk->color == color ? chunk->alive : (Bitmap){0};
    for (int bit = 0; chunk->mixed && bit < COLOR_BITS; bit++)
        for (int y = 0; y < CHUNK_SIDE; y++)
            cells->rows[y] &= chunk->planes[bit].rows[y] ^ (color >> bit & 1 ? 0 : UINT64_MAX);
}

// Compares each age with the least that is wanted, from the lowest bit up.
void chunk_find_states(const Chunk *chunk, int state, Bitmap *cells) {
    int age = state - 1;
    *cells = age >> chunk->age_bits ? (Bitmap){0} : chunk->alive;
    for (int bit = 0; bit < chunk->age_bits && !(age >> chunk->age_bits); bit++)
        for (int y = 0; y < CHUNK_SIDE; y++)
            cells->rows[y] = age >> bit & 1 ? cells->rows[y] & chunk->ages[bit].rows[y]
                                            : cells->rows[y] | chunk->ages[bit].rows[y];
}

void chunk_drop_states(Chunk *chunk, int state) {
    if ((state - 1) >> chunk->age_bits)
        return;
    Bitmap kept;
    chunk_find_states(chunk, state, &kept);
    for (int y = 0; y < CHUNK_SIDE; y++)
        kept.rows[y] = ~kept.rows[y];
    chunk_keep(chunk, &kept);
}

const Chunk *chunk_without_states(const Chunk *chunk, int state, Chunk *spare) {
    if ((state - 1) >> chunk->age_bits)
        return chunk;
    memcpy(spare, chunk, chunk_size(chunk));
    chunk_drop_states(spare, state);
    return spare;
}

void chunk_keep(Chunk *chunk, const Bitmap *mask) {
    bitmap_keep(&chunk->alive, mask);
    for (int bit = 0; chunk->mixed && bit < COLOR_BITS; bit++)
        bitmap_keep(&chunk->planes[bit], mask);
    for (int bit = 0; bit < chunk->age_bits; bit++)
        bitmap_keep(&chunk->ages[bit], mask);
    chunk_simplify(chunk);
}

void chunk_clip(Chunk *chunk, Point position, Rect area) {
    if (rect_has_rect(area, chunk_area(position)))
        return;
    Bitmap inside;
    bitmap_from_rect(&inside, position, area);
    chunk_keep(chunk, &inside);
}

void chunk_find_recolored(const Chunk *a, const Chunk *b, Bitmap *recolored) {
    *recolored = (Bitmap){0};
    if (!a->mixed && !b->mixed && a->color == b->color)
        return;
    for (int y = 0; y < CHUNK_SIDE; y++) {
        for (int bit = 0; bit < COLOR_BITS; bit++)
            recolored->rows[y] |= chunk_plane_row(a, bit, y) ^ chunk_plane_row(b, bit, y);
        recolored->rows[y] &= a->alive.rows[y] & b->alive.rows[y];
    }
}

void chunk_find_altered(const Chunk *a, const Chunk *b, Bitmap *altered) {
    chunk_find_recolored(a, b, altered);
    for (int bit = 0; bit < a->age_bits || bit < b->age_bits; bit++)
        for (int y = 0; y < CHUNK_SIDE; y++)
            altered->rows[y] |= (chunk_age_row(a, bit, y) ^ chunk_age_row(b, bit, y)) &
                                a->alive.rows[y] & b->alive.rows[y];
}

bool chunk_equal(const Chunk *a, const Chunk *b) {
    if (memcmp(&a->alive, &b->alive, sizeof a->alive) != 0)
        return false;
    Bitmap altered;
    chunk_find_altered(a, b, &altered);
    return bitmap_is_empty(&altered);
}

void chunk_simplify(Chunk *chunk) {
    while (chunk->age_bits && bitmap_is_empty(&chunk->ages[chunk->age_bits - 1]))
        chunk->age_bits--;
    if (!chunk->mixed)
        return;
    uint8_t color = 0;
    for (int bit = 0; bit < COLOR_BITS; bit++) {
        if (bitmap_is_empty(&chunk->planes[bit]))
            continue;
        if (memcmp(&chunk->planes[bit], &chunk->alive, sizeof chunk->alive) != 0)
            return;
        color |= 1 << bit;
    }
    chunk->mixed = false;
    chunk->color = color;
}
