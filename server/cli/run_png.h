// A picture of a shape, as a PNG.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "cells/shape.h"

// Fills the empty buffer. A small shape is magnified. A large one is shrunk by a power of two, and
// a pixel is then lit if any of its cells is alive.
bool run_png_encode(const Shape *shape, Buffer *bytes, Error *error);
