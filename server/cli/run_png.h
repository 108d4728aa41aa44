// A picture of a shape, as a PNG.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "cells/shape.h"

// Fills the empty buffer. A small shape is magnified. A large one is shrunk by a power of two, and
// a pixel then shows the youngest of its cells. Dying cells fade as they near the last of `states`.
bool run_png_encode(const Shape *shape, int states, Buffer *bytes, Error *error);
