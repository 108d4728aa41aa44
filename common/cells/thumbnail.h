// Shrinks images. A pixel is alive if any of its four quarters is, and takes the colour of the
// first that is, in reading order. Dying cells are left out.
#pragma once

#include "cells/chunk.h"

enum {
    THUMBNAIL_SIDE = 8,
    THUMBNAIL_HALVINGS = 3, // from a chunk to a thumbnail, and from a thumbnail to a pixel
};

// 8x8 pixels, a row in each byte. The planes are 0 where dead.
typedef struct Thumbnail {
    uint64_t alive;
    uint64_t planes[COLOR_BITS];
} Thumbnail;

// Halves it, in place, into its top left corner. The rows below are left as rubbish.
void chunk_shrink(Chunk *chunk, int halvings);

// Spoils the chunk.
Thumbnail thumbnail_from_chunk(Chunk *chunk);
// Into its top left corner. Any number of halvings will do.
Thumbnail thumbnail_shrink(Thumbnail thumbnail, int halvings);
// Adds a shrunken `part` with its corner at (x, y), where nothing is alive yet.
void thumbnail_add(Thumbnail *thumbnail, const Thumbnail *part, int x, int y);
