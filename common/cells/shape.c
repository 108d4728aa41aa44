// A shape: a sparse set of cells, kept as the bitmaps of the chunks that hold any.
#include "cells/shape.h"

#include "base/map.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

// As in a Chunk.
typedef struct Ages {
    int bits;
    Bitmap planes[];
} Ages;

typedef struct ShapeChunk {
    Point position;
    Ages *ages; // NULL until a cell is dying
    Bitmap cells;
} ShapeChunk;

struct Shape {
    ShapeChunk **chunks;
    size_t count, capacity;
    Map by_position;
    ShapeChunk *latest; // most writes land where the last one did
};

size_t shape_chunk_bytes(int states) {
    return SHAPE_CHUNK_BYTES + (size_t)age_bits_for(states) * sizeof(Bitmap);
}

static int count_age_bits(const ShapeChunk *chunk) {
    return chunk->ages ? chunk->ages->bits : 0;
}

static void free_chunk(ShapeChunk *chunk) {
    free(chunk->ages);
    free(chunk);
}

Shape *shape_create(void) {
    Shape *shape = memory_alloc(sizeof *shape);
    shape->by_position = map_make(sizeof(Point));
    return shape;
}

void shape_destroy(Shape *shape) {
    if (!shape)
        return;
    for (size_t i = 0; i < shape->count; i++)
        free_chunk(shape->chunks[i]);
    map_free(&shape->by_position);
    free(shape->chunks);
    free(shape);
}

// The caller must leave a cell in it.
static ShapeChunk *chunk_at(Shape *shape, Point position) {
    ShapeChunk *chunk = shape->latest;
    if (!chunk || !point_equal(chunk->position, position))
        chunk = map_get(&shape->by_position, &position);
    if (!chunk) {
        chunk = memory_alloc(sizeof *chunk);
        chunk->position = position;
        map_put(&shape->by_position, &position, chunk);
        shape->chunks =
            memory_reserve(shape->chunks, &shape->capacity, shape->count + 1, sizeof(ShapeChunk *));
        shape->chunks[shape->count++] = chunk;
    }
    shape->latest = chunk;
    return chunk;
}

static void widen_ages(ShapeChunk *chunk, int bits) {
    Ages *wider = memory_alloc(sizeof *wider + (size_t)bits * sizeof(Bitmap));
    wider->bits = bits;
    if (chunk->ages)
        memcpy(wider->planes, chunk->ages->planes, (size_t)chunk->ages->bits * sizeof(Bitmap));
    free(chunk->ages);
    chunk->ages = wider;
}

// Moves bits to the right, or to the left if `shift` is negative.
static uint64_t shifted(uint64_t bits, int shift) {
    return shift >= 0 ? bits << shift : bits >> -shift;
}

// Adds to row y those of the cells that land in it when they are shifted.
static void add_to_row(ShapeChunk *chunk, int y, uint64_t bits, const RowAges *ages, int shift) {
    uint64_t cells = shifted(bits, shift);
    chunk->cells.rows[y] |= cells;
    for (int bit = 0; bit < count_age_bits(chunk); bit++)
        chunk->ages->planes[bit].rows[y] &= ~cells;
    for (int bit = AGE_BITS - 1; ages && bit >= 0; bit--) {
        uint64_t row = shifted(ages->planes[bit], shift) & cells;
        if (!row)
            continue;
        if (bit >= count_age_bits(chunk))
            widen_ages(chunk, bit + 1);
        chunk->ages->planes[bit].rows[y] |= row;
    }
}

void shape_add_bits(Shape *shape, Point start, uint64_t bits, const RowAges *ages) {
    Point position = chunk_position(start);
    int x = (int)(start.x & (CHUNK_SIDE - 1));
    int y = (int)(start.y & (CHUNK_SIDE - 1));
    if (bits << x)
        add_to_row(chunk_at(shape, position), y, bits, ages, x);
    if (x && bits >> (CHUNK_SIDE - x))
        add_to_row(chunk_at(shape, (Point){position.x + 1, position.y}), y, bits, ages,
                   x - CHUNK_SIDE);
}

void shape_add_run(Shape *shape, Point start, int64_t length, int state) {
    RowAges ages = {0};
    row_ages_add(&ages, UINT64_MAX, state);
    while (length > 0) {
        int64_t part = number_min(length, CHUNK_SIDE - (start.x & (CHUNK_SIDE - 1)));
        shape_add_bits(shape, start, UINT64_MAX >> (CHUNK_SIDE - part), state > 1 ? &ages : NULL);
        start.x += part;
        length -= part;
    }
}

// Adds a chunk's worth of cells, with their top left anywhere.
static void add_planes(Shape *shape, Point corner, const Bitmap *cells, const Bitmap *age_planes,
                       int age_bits) {
    RowAges ages = {0};
    for (int y = 0; y < CHUNK_SIDE; y++) {
        for (int bit = 0; bit < age_bits; bit++)
            ages.planes[bit] = age_planes[bit].rows[y];
        shape_add_bits(shape, (Point){corner.x, corner.y + y}, cells->rows[y],
                       age_bits ? &ages : NULL);
    }
}

void shape_add_bitmap(Shape *shape, Point position, const Bitmap *cells) {
    if (bitmap_is_empty(cells))
        return;
    ShapeChunk *chunk = chunk_at(shape, position);
    for (int y = 0; y < CHUNK_SIDE; y++)
        chunk->cells.rows[y] |= cells->rows[y];
    for (int bit = 0; bit < count_age_bits(chunk); bit++)
        for (int y = 0; y < CHUNK_SIDE; y++)
            chunk->ages->planes[bit].rows[y] &= ~cells->rows[y];
}

void shape_add_chunk(Shape *shape, Point position, const Chunk *chunk) {
    if (chunk->age_bits)
        add_planes(shape, (Point){position.x * CHUNK_SIDE, position.y * CHUNK_SIDE}, &chunk->alive,
                   chunk->ages, chunk->age_bits);
    else
        shape_add_bitmap(shape, position, &chunk->alive);
}

void shape_move(Shape *shape, int64_t dx, int64_t dy) {
    if (!dx && !dy)
        return;
    Shape old = *shape;
    *shape = (Shape){.by_position = old.by_position};
    map_free(&shape->by_position);
    for (size_t i = 0; i < old.count; i++) {
        ShapeChunk *chunk = old.chunks[i];
        Point corner = {chunk->position.x * CHUNK_SIDE + dx, chunk->position.y * CHUNK_SIDE + dy};
        add_planes(shape, corner, &chunk->cells, chunk->ages ? chunk->ages->planes : NULL,
                   count_age_bits(chunk));
        free_chunk(chunk);
    }
    free(old.chunks);
}

int64_t shape_population(const Shape *shape) {
    int64_t population = 0;
    for (size_t i = 0; i < shape->count; i++)
        population += bitmap_count(&shape->chunks[i]->cells);
    return population;
}

// From the top bit down, it keeps only the cells that have each bit, if any do.
static int find_highest_age(const ShapeChunk *chunk) {
    int age = 0;
    Bitmap oldest = chunk->cells;
    for (int bit = count_age_bits(chunk) - 1; bit >= 0; bit--) {
        Bitmap older = oldest;
        bitmap_keep(&older, &chunk->ages->planes[bit]);
        if (!bitmap_is_empty(&older)) {
            oldest = older;
            age |= 1 << bit;
        }
    }
    return age;
}

int shape_highest_state(const Shape *shape) {
    int64_t age = 0;
    for (size_t i = 0; i < shape->count; i++)
        if (shape->chunks[i]->ages)
            age = number_max(age, find_highest_age(shape->chunks[i]));
    return shape->count ? (int)age + 1 : 0;
}

size_t shape_memory_bytes(const Shape *shape) {
    size_t bytes = 0;
    for (size_t i = 0; i < shape->count; i++)
        bytes += SHAPE_CHUNK_BYTES + (size_t)count_age_bits(shape->chunks[i]) * sizeof(Bitmap);
    return bytes;
}

Rect shape_bounds(const Shape *shape) {
    Rect bounds = {0};
    for (size_t i = 0; i < shape->count; i++) {
        const ShapeChunk *chunk = shape->chunks[i];
        Rect part = bitmap_bounds(&chunk->cells);
        part.x += chunk->position.x * CHUNK_SIDE;
        part.y += chunk->position.y * CHUNK_SIDE;
        bounds = rect_union(bounds, part);
    }
    return bounds;
}

size_t shape_chunk_count(const Shape *shape) {
    return shape->count;
}

const Bitmap *shape_chunk(const Shape *shape, size_t index, Point *position) {
    *position = shape->chunks[index]->position;
    return &shape->chunks[index]->cells;
}

void shape_read_chunk(const Shape *shape, size_t index, int color, Point *position, Chunk *chunk) {
    const ShapeChunk *source = shape->chunks[index];
    *position = source->position;
    chunk->alive = source->cells;
    chunk->mixed = false;
    chunk->color = (uint8_t)color;
    chunk->age_bits = (uint8_t)count_age_bits(source);
    for (int bit = 0; bit < chunk->age_bits; bit++)
        chunk->ages[bit] = source->ages->planes[bit];
    chunk_simplify(chunk);
}

static int compare_reading_order(const void *left, const void *right) {
    const ShapeChunk *const *a = left;
    const ShapeChunk *const *b = right;
    return point_compare((*a)->position, (*b)->position);
}

// Finds the state of cell x of row y, and leaves in `cells` only those that share it.
static int keep_same_state(const ShapeChunk *chunk, int x, int y, uint64_t *cells) {
    int age = 0;
    for (int bit = 0; bit < count_age_bits(chunk); bit++) {
        uint64_t plane = chunk->ages->planes[bit].rows[y];
        *cells &= plane >> x & 1 ? plane : ~plane;
        age |= (int)(plane >> x & 1) << bit;
    }
    return age + 1;
}

// Visits row y of chunks that lie side by side, joining runs that cross from one to the next.
static void visit_row(ShapeChunk *const *chunks, size_t count, int y, RunVisitor *visit,
                      void *context) {
    Point start = {0, chunks[0]->position.y * CHUNK_SIDE + y};
    int64_t length = 0;
    int state = 1;
    for (size_t i = 0; i < count; i++) {
        for (uint64_t row = chunks[i]->cells.rows[y]; row;) {
            int first = __builtin_ctzll(row);
            uint64_t alike = row;
            int next_state = keep_same_state(chunks[i], first, y, &alike);
            uint64_t carried = alike + (UINT64_C(1) << first); // the carry stops where the run does
            int end = carried ? __builtin_ctzll(carried) : CHUNK_SIDE;
            row &= carried | ~alike;
            int64_t x = chunks[i]->position.x * CHUNK_SIDE + first;
            if (x != start.x + length || next_state != state) {
                if (length)
                    visit(context, start, length, state);
                start.x = x;
                length = 0;
                state = next_state;
            }
            length += end - first;
        }
    }
    if (length)
        visit(context, start, length, state);
}

void shape_visit_runs(const Shape *shape, RunVisitor *visit, void *context) {
    ShapeChunk **sorted = memory_copy(shape->chunks, shape->count * sizeof(ShapeChunk *));
    qsort(sorted, shape->count, sizeof(ShapeChunk *), compare_reading_order);
    for (size_t first = 0, end = 0; first < shape->count; first = end) {
        while (end < shape->count && sorted[end]->position.y == sorted[first]->position.y)
            end++;
        for (int y = 0; y < CHUNK_SIDE; y++)
            visit_row(sorted + first, end - first, y, visit, context);
    }
    free(sorted);
}
