// Writing rasters as the frames of a GIF that loops for ever.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "paint/raster.h"

typedef struct GifWriter GifWriter;

// A GIF counts time in hundredths of a second, to which `frame_ms` is rounded.
GifWriter *gif_writer_create(int frame_ms);
// Takes NULL too.
void gif_writer_destroy(GifWriter *writer);

// Takes the raster over. All have the same framing.
bool gif_writer_add(GifWriter *writer, Raster raster, Error *error);
size_t gif_writer_size_bytes(const GifWriter *writer);
// The file, for the caller to own. It has a frame by now, and no more can be added.
Buffer gif_writer_finish(GifWriter *writer);
