// A frame: how the watched part of the world has changed since the frame before.
#pragma once

#include "cells/chunk.h"

// Watching goes by zones of 8x8 chunks, so that overlapping views share the work.
enum {
    ZONE_SHIFT = 3,
    ZONE_SIDE = 1 << ZONE_SHIFT,
    ZONE_CHUNKS = ZONE_SIDE * ZONE_SIDE,
};

typedef struct ZoneKey {
    int64_t level;
    Point position;
} ZoneKey;

// Chunks are numbered within their zone in reading order.
static inline int zone_slot(Point chunk) {
    return (int)((chunk.y & (ZONE_SIDE - 1)) * ZONE_SIDE + (chunk.x & (ZONE_SIDE - 1)));
}

static inline Point zone_chunk(Point zone, int slot) {
    return (Point){zone.x * ZONE_SIDE + slot % ZONE_SIDE, zone.y * ZONE_SIDE + slot / ZONE_SIDE};
}

typedef struct FrameChunk {
    ZoneKey zone;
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
    size_t watched_zones;
    bool covers_far; // if not, it says nothing of the levels above 0
} Frame;

// Takes NULL too.
void frame_destroy(Frame *frame);
