// The mirror: a copy of every watched chunk, as of the newest frame.
//
// Each chunk knows the frame in which it last changed and what it was before, so a viewer needs to
// remember only the number of the last frame that it got. A chunk that has gone, or that nobody
// watches any more, stays for a while as an empty version, which is how viewers learn of it.
#pragma once

#include "channel/watchlist.h"
#include "protocol/records.h"
#include "view/chunk_version.h"

typedef struct Mirror Mirror;

// Which frame the chunks of some levels are as of.
typedef struct Moment {
    int64_t frame; // 0 before the first
    int64_t frame_before;
    int64_t epoch;
    int64_t generation;
    int64_t population;
} Moment;

Mirror *mirror_create(ViewUsage *usage);
void mirror_destroy(Mirror *mirror);

// Takes the images that it needs out of the frame.
void mirror_apply(Mirror *mirror, Frame *frame, int64_t now_ns);
// Forgets the chunks that have long been gone, which moves the horizon.
void mirror_work(Mirror *mirror, int64_t now_ns);
int64_t mirror_deadline_ns(const Mirror *mirror);

// Not every frame covers the levels above 0.
const Moment *mirror_moment(const Mirror *mirror, int level);
// There are diffs from this frame and later ones.
int64_t mirror_horizon(const Mirror *mirror);

// May be true of a change just outside the view.
bool mirror_has_changed(const Mirror *mirror, View view, int64_t after_frame);

typedef void VersionVisitor(void *context, ChunkVersion *version);

// Visits the view's chunks, gone ones included, that have changed after that frame.
void mirror_visit(const Mirror *mirror, View view, int64_t after_frame, VersionVisitor *visit,
                  void *context);

// For making frames of its live chunks. It lasts as long as the mirror.
ChunkSource mirror_source(const Mirror *mirror);
