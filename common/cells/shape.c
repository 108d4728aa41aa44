// A shape: a sparse set of cells, kept as the bitmaps of the chunks that hold any.
#include "cells/shape.h"

#include "base/map.h"
#include "base/memory.h"

#include <stdlib.h>

typedef struct ShapeChunk {
    Point position;
    Bitmap cells;
} ShapeChunk;

struct Shape {
    ShapeChunk **chunks;
    size_t count, capacity;
    Map by_position;
    ShapeChunk *latest; // most writes land where the last one did
};

Shape *shape_create(void) {
    Shape *shape = memory_alloc(sizeof *shape);
    shape->by_position = map_make(sizeof(Point));
    return shape;
}

void shape_destroy(Shape *shape) {
    if (!shape)
        return;
    for (size_t i = 0; i < shape->count; i++)
        free(shape->chunks[i]);
    map_free(&shape->by_position);
    free(shape->chunks);
    free(shape);
}

// The caller must leave a cell in it.
static Bitmap *bitmap_at(Shape *shape, Point position) {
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
    return &chunk->cells;
}

void shape_add_bits(Shape *shape, Point start, uint64_t bits) {
    Point position = chunk_position(start);
    int x = (int)(start.x & (CHUNK_SIDE - 1));
    int y = (int)(start.y & (CHUNK_SIDE - 1));
    uint64_t spilled = x ? bits >> (CHUNK_SIDE - x) : 0;
    if (bits << x)
        bitmap_at(shape, position)->rows[y] |= bits << x;
    if (spilled)
        bitmap_at(shape, (Point){position.x + 1, position.y})->rows[y] |= spilled;
}

void shape_add_run(Shape *shape, Point start, int64_t length) {
    while (length > 0) {
        int64_t part = number_min(length, CHUNK_SIDE - (start.x & (CHUNK_SIDE - 1)));
        shape_add_bits(shape, start, UINT64_MAX >> (CHUNK_SIDE - part));
        start.x += part;
        length -= part;
    }
}

void shape_add_bitmap(Shape *shape, Point position, const Bitmap *cells) {
    if (bitmap_is_empty(cells))
        return;
    Bitmap *bitmap = bitmap_at(shape, position);
    for (int y = 0; y < CHUNK_SIDE; y++)
        bitmap->rows[y] |= cells->rows[y];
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
        for (int y = 0; y < CHUNK_SIDE; y++)
            shape_add_bits(shape, (Point){corner.x, corner.y + y}, chunk->cells.rows[y]);
        free(chunk);
    }
    free(old.chunks);
}

int64_t shape_population(const Shape *shape) {
    int64_t population = 0;
    for (size_t i = 0; i < shape->count; i++)
        population += bitmap_count(&shape->chunks[i]->cells);
    return population;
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

static int compare_reading_order(const void *left, const void *right) {
    const ShapeChunk *const *a = left;
    const ShapeChunk *const *b = right;
    return point_compare((*a)->position, (*b)->position);
}

// Visits row y of chunks that lie side by side, joining runs that cross from one to the next.
static void visit_row(ShapeChunk *const *chunks, size_t count, int y, RunVisitor *visit,
                      void *context) {
    Point start = {0, chunks[0]->position.y * CHUNK_SIDE + y};
    int64_t length = 0;
    for (size_t i = 0; i < count; i++) {
        for (uint64_t row = chunks[i]->cells.rows[y]; row;) {
            int first = __builtin_ctzll(row);
            uint64_t carried = row + (UINT64_C(1) << first); // the carry stops where the run does
            int end = carried ? __builtin_ctzll(carried) : CHUNK_SIDE;
            row &= carried;
            int64_t x = chunks[i]->position.x * CHUNK_SIDE + first;
            if (x != start.x + length) {
                if (length)
                    visit(context, start, length);
                start.x = x;
                length = 0;
            }
            length += end - first;
        }
    }
    if (length)
        visit(context, start, length);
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
