// A shape: a sparse set of cells with their states, but no colour, rule or time. It belongs to no
// world, so it can be read, written or moved on any thread.
#pragma once

#include "cells/chunk.h"

typedef struct Shape Shape;

// The memory that a shape takes for each of its chunks, index included, unless cells are dying.
#define SHAPE_CHUNK_BYTES (sizeof(Bitmap) + 128)

// The most that a chunk takes if its cells have that many states.
size_t shape_chunk_bytes(int states);

// The ages of up to 64 cells in a row: planes[i] has bit i of each.
typedef struct RowAges {
    uint64_t planes[AGE_BITS];
} RowAges;

// Gives `state` to those of the cells that are in `bits`, and had no age.
static inline void row_ages_add(RowAges *ages, uint64_t bits, int state) {
    for (int bit = 0; (state - 1) >> bit; bit++)
        ages->planes[bit] |= (state - 1) >> bit & 1 ? bits : 0;
}

Shape *shape_create(void);
// Takes NULL too.
void shape_destroy(Shape *shape);

// Each of these adds cells. One that is there already takes the new state.

// `length` cells, from `start` to the right.
void shape_add_run(Shape *shape, Point start, int64_t length, int state);
// Up to 64 cells, from `start` to the right: one for each set bit, the lowest leftmost. With NULL
// for their ages, they have state 1.
void shape_add_bits(Shape *shape, Point start, uint64_t bits, const RowAges *ages);
// Cells of state 1, in the chunk at `position`.
void shape_add_bitmap(Shape *shape, Point position, const Bitmap *cells);
// Its colours are ignored.
void shape_add_chunk(Shape *shape, Point position, const Chunk *chunk);

void shape_move(Shape *shape, int64_t dx, int64_t dy);

// Dying cells count.
int64_t shape_population(const Shape *shape);
// 0 if it is empty, and 1 if no cell is dying.
int shape_highest_state(const Shape *shape);
size_t shape_memory_bytes(const Shape *shape);
// {0} if it is empty.
Rect shape_bounds(const Shape *shape);

// The shape's chunks are numbered from 0, in no order. None is empty.
size_t shape_chunk_count(const Shape *shape);
// Its cells, whatever their states.
const Bitmap *shape_chunk(const Shape *shape, size_t index, Point *position);
// Its cells with their states, all in `color`.
void shape_read_chunk(const Shape *shape, size_t index, int color, Point *position, Chunk *chunk);

// Visits each unbroken run of cells of one state, in reading order.
typedef void RunVisitor(void *context, Point start, int64_t length, int state);
void shape_visit_runs(const Shape *shape, RunVisitor *visit, void *context);
