// One state of one chunk, with its encodings. It never changes, so a message on its way can outlive
// it in the mirror.
#pragma once

#include "protocol/frame_text.h"
#include "view/usage.h"

// The struct is open because every viewer's frame reads it. What they read comes first, to share a
// cache line.
typedef struct ChunkVersion {
    uint32_t holders;
    uint32_t bytes : 31;    // that holding it keeps in use
    uint32_t has_dying : 1; // in `image` or `before`
    int64_t since;          // the frame that brought `image`
    int64_t before_since;
    Chunk *before;            // NULL if it is empty, as with `image`
    Buffer texts[FORM_COUNT]; // each made when first needed

    Chunk *image;
    Point position;
    int64_t since_ns;
    ViewUsage *usage;
} ChunkVersion;

// Takes the image over, and the caller's hold on `old`, which may be NULL.
ChunkVersion *version_create(ChunkVersion *old, Chunk *image, Point position, int64_t frame,
                             int64_t now_ns, ViewUsage *usage);
ChunkVersion *version_hold(ChunkVersion *version);
// Takes NULL too.
void version_release(ChunkVersion *version);

// The text is kept in the version for other viewers, or in `scratch` once too much is kept. Adds 1
// to *encoded if it had to be made.
const Buffer *version_text(ChunkVersion *version, ChunkForm form, Buffer *scratch, int *encoded);
