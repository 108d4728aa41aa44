// The painter: turns cells into a raster of palette indices, for a PNG or for a frame of a GIF.
//
// A raster belongs to no world. So it is painted where the world may be read, and encoded on any
// thread.
#pragma once

#include "cells/shape.h"
#include "life/world.h"

// What a picture shows, and how large. It is made of squares, each of which stands for 2^level
// cells on a side and is drawn `zoom` pixels on a side.
typedef struct Framing {
    Rect squares; // numbered as rect_coarsen() does
    int level;
    int zoom;
} Framing;

// Shows all of the area as large as it can in `size` pixels a side, which is at least 2, with up to
// 16 pixels to a cell. Zoomed out, the squares at its edge may take in cells beyond it. An empty
// area counts as the cell at its corner.
Framing framing_fit(Rect area, int size);

static inline int framing_width(Framing framing) {
    return (int)framing.squares.w * framing.zoom;
}

static inline int framing_height(Framing framing) {
    return (int)framing.squares.h * framing.zoom;
}

static inline size_t framing_count_squares(Framing framing) {
    return (size_t)(framing.squares.w * framing.squares.h);
}

typedef struct Raster {
    Framing framing;
    int states;       // of the rule, which with palette.h gives the indices their colours
    uint8_t *squares; // an index for each, row by row
} Raster;

// Reads one chunk for each 64x64 squares, however many cells they stand for. Zoomed out, a square
// is as world_read_chunk() has it, so dying cells are left out.
Raster raster_from_world(World *world, Framing framing);

// raster_from_world() in two halves, for a world that must not be kept waiting. The first only
// copies chunks, and the second paints them on any thread.
typedef struct SampledChunk SampledChunk;
typedef struct Sample {
    Framing framing;
    int states;
    SampledChunk *chunks;
    size_t count;
} Sample;

Sample sample_take(World *world, Framing framing);
// Leaves the sample as {0}.
Raster raster_from_sample(Sample *sample);
// Takes one that is {0} too.
void sample_free(Sample *sample);

// In colour 0. It reads all of the shape, and a square shows the youngest of its cells.
Raster raster_from_shape(const Shape *shape, int states, Framing framing);
// Takes one that is still {0} too.
void raster_free(Raster *raster);

// The highest index in it.
uint8_t raster_highest_index(const Raster *raster);
// Fills in framing_width() pixels. Between large squares is a line of paper.
void raster_read_row(const Raster *raster, int y, uint8_t *pixels);
