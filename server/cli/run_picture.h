// The PNG of `lifeboard run`.
#pragma once

#include "base/buffer.h"
#include "pattern/pattern.h"

#define RUN_MAX_PICTURE_SIZE 4096

// Fills the empty buffer. For RECT_EVERYWHERE it shows all the cells, and a margin. With a `size`
// of 0, a small area is magnified and a large one has up to the largest size, besides that margin.
bool run_write_png(const Pattern *pattern, Rect area, int size, Buffer *bytes, Error *error);
