// The pictures of `lifeboard run`.
#pragma once

#include "base/buffer.h"
#include "pattern/pattern.h"

// Fills the empty buffer with a PNG of all the cells, and a margin.
bool run_write_png(const Pattern *pattern, Buffer *bytes, Error *error);
