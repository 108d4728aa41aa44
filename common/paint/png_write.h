// Writing a raster as a PNG.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "paint/raster.h"

// Fills the empty buffer.
bool raster_write_png(const Raster *raster, Buffer *bytes, Error *error);
