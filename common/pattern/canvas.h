// Where a reader puts its cells: a shape that stays within a grid and a memory limit.
//
// A few bytes can ask for any number of cells. So a trial canvas builds only a modest shape; past
// that it drops the shape and just counts chunks. If the count fits, the text is read once more.
#pragma once

#include "cells/shape.h"
#include "rule/rule.h"

#define CANVAS_TRIAL_BYTES ((size_t)32 << 20)

typedef struct Canvas Canvas;

Canvas *canvas_create(const Rule *rule, size_t max_memory_bytes, bool trial);
void canvas_destroy(Canvas *canvas);
// Its grid bounds the cells, and its states say how much memory each chunk counts for.
void canvas_set_rule(Canvas *canvas, const Rule *rule);

// Whether that many chunks are within the limit.
bool canvas_admit(const Canvas *canvas, uint64_t chunks, Error *error);

// The chunks counted since the shape was dropped, with those that it had.
size_t canvas_counted_chunks(const Canvas *canvas);

// Whether the 64 cells from `start` to the right may all be used.
bool canvas_has_word(const Canvas *canvas, Point start);

// As for a shape. Coordinates and lengths may be as large as SPAN_HUGE.
bool canvas_add_run(Canvas *canvas, Point start, int64_t length, int state, Error *error);
bool canvas_add_bits(Canvas *canvas, Point start, uint64_t bits, const RowAges *ages, Error *error);

// Hands over the shape, or NULL if the cells were only counted.
bool canvas_finish(Canvas *canvas, Shape **shape, Error *error);
