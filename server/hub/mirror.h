// The mirror: the hub's copy of every watched chunk, as of the newest frame.
//
// Each chunk knows the frame in which it last changed and what it was before, so a viewer needs to
// remember only the number of the last frame that it got. A chunk that has gone, or that nobody
// watches any more, stays for a while as an empty version, which is how viewers learn of it.
#pragma once

#include "base/map.h"
#include "board/frame.h"
#include "protocol/frame_text.h"

// Which frame the chunks of some levels are as of.
typedef struct Moment {
    int64_t frame; // 0 before the first
    int64_t frame_before;
    int64_t epoch;
    int64_t generation;
    int64_t population;
} Moment;

typedef struct Mirror {
    Moment newest;   // level 0 is as of this
    Moment far;      // and the others as of this, since not every frame covers them
    int64_t horizon; // there are diffs from this frame and later ones

    Map zones;
    size_t version_count; // those held by messages included
    size_t live_count, gone_count;
    size_t watched_zones; // empty ones included, which only the board holds
    size_t text_bytes;
} Mirror;

// One state of one chunk. It never changes, so a message on its way can outlive it in the mirror.
typedef struct ChunkVersion {
    // What every viewer reads comes first, to share a cache line.
    uint32_t holders;
    uint32_t bytes; // that holding it keeps in use
    int64_t since;  // the frame that brought `image`
    int64_t before_since;
    Chunk *before;            // NULL if it is empty, as with `image`
    Buffer texts[FORM_COUNT]; // each made when first needed

    Chunk *image;
    Point position;
    int64_t since_ns;
    Mirror *mirror;
} ChunkVersion;

void mirror_init(Mirror *mirror);
// No message holds a version any more.
void mirror_free(Mirror *mirror);

static inline const Moment *mirror_moment(const Mirror *mirror, View view) {
    return view.level == 0 ? &mirror->newest : &mirror->far;
}

// Takes the images that it needs out of the frame.
void mirror_apply(Mirror *mirror, Frame *frame, int64_t now_ns);

// Forgets the chunks that were gone by that time, which moves the horizon.
void mirror_forget_gone(Mirror *mirror, int64_t until_ns);

// May be true of a change just outside the view.
bool mirror_has_changed(const Mirror *mirror, View view, int64_t after_frame);

typedef void VersionVisitor(void *context, ChunkVersion *version);

// Visits the view's chunks, gone ones included, that have changed after that frame.
void mirror_visit(const Mirror *mirror, View view, int64_t after_frame, VersionVisitor *visit,
                  void *context);

ChunkVersion *version_hold(ChunkVersion *version);
void version_release(ChunkVersion *version);

// The text is kept in the version for other viewers, or in `scratch` once too much is kept. Adds 1
// to *encoded if it had to be made.
const Buffer *version_text(ChunkVersion *version, ChunkForm form, Buffer *scratch, int *encoded);
