// A frame: how the watched part of the world has changed since the frame before.
#pragma once

#include "life/chunk.h"

// Watching goes by blocks of 8x8 chunks, so that overlapping views share the work.
enum {
    BLOCK_SHIFT = 3,
    BLOCK_SIDE = 1 << BLOCK_SHIFT,
    BLOCK_CHUNKS = BLOCK_SIDE * BLOCK_SIDE,
};

typedef struct BlockKey {
    int64_t level;
    Point position;
} BlockKey;

// Chunks are numbered within their block in reading order.
static inline int block_slot(Point chunk) {
    return (int)((chunk.y & (BLOCK_SIDE - 1)) * BLOCK_SIDE + (chunk.x & (BLOCK_SIDE - 1)));
}

static inline Point block_chunk(Point block, int slot) {
    return (Point){block.x * BLOCK_SIDE + slot % BLOCK_SIDE,
                   block.y * BLOCK_SIDE + slot / BLOCK_SIDE};
}

typedef struct FrameChunk {
    BlockKey block;
    int slot;
    Chunk *image; // chunk_size() bytes; NULL if it is now empty, or no longer watched
} FrameChunk;

// Owns its chunks and their images.
typedef struct Frame {
    int64_t number; // counts from 1
    int64_t epoch;
    int64_t generation;
    int64_t population;
    FrameChunk *chunks; // all that changed, and perhaps some that did not
    size_t chunk_count;
    size_t watched_blocks;
} Frame;

// Takes NULL too.
void frame_destroy(Frame *frame);
