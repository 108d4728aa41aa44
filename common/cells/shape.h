// A shape: a sparse set of cells, with no colour, rule or time. It belongs to no world, so it can
// be read, written or moved on any thread.
#pragma once

#include "cells/chunk.h"

typedef struct Shape Shape;

// The memory that a shape takes for each of its chunks, index included.
#define SHAPE_CHUNK_BYTES (sizeof(Bitmap) + 128)

Shape *shape_create(void);
// Takes NULL too.
void shape_destroy(Shape *shape);

// Adds `length` cells, from `start` to the right.
void shape_add_run(Shape *shape, Point start, int64_t length);
// Adds up to 64 cells, from `start` to the right: one for each set bit, the lowest leftmost.
void shape_add_bits(Shape *shape, Point start, uint64_t bits);
// Adds cells to the chunk at `position`.
void shape_add_bitmap(Shape *shape, Point position, const Bitmap *cells);
void shape_move(Shape *shape, int64_t dx, int64_t dy);

int64_t shape_population(const Shape *shape);
// {0} if it is empty.
Rect shape_bounds(const Shape *shape);

// The shape's chunks are numbered from 0, in no order. None is empty.
size_t shape_chunk_count(const Shape *shape);
const Bitmap *shape_chunk(const Shape *shape, size_t index, Point *position);

// Visits each unbroken run of cells, in reading order.
typedef void RunVisitor(void *context, Point start, int64_t length);
void shape_visit_runs(const Shape *shape, RunVisitor *visit, void *context);
