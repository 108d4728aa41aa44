// A watchlist: knows what is watched, and makes frames of it. A board has one over its world, and a
// relay's subscription two over the server's mirror.
#pragma once

#include "channel/frame.h"
#include "life/world.h"
#include "protocol/records.h"

typedef struct Watchlist Watchlist;

// What frames are made from.
typedef struct ChunkSource {
    void *context;
    int64_t number; // stamps mean nothing from one number to the next
    // As world_visit_chunks().
    void (*visit)(void *context, int level, Rect positions, ChunkVisitor *visit, void *visitor);
    // chunk_size() bytes of a chunk that is being visited, for the caller to free.
    Chunk *(*copy)(void *context, int level, Point position);
} ChunkSource;

Watchlist *watchlist_create(void);
void watchlist_destroy(Watchlist *watchlist);

// Replaces the connection's view. An empty one forgets the connection.
void watchlist_watch(Watchlist *watchlist, int64_t connection, View view);

// Whether anyone watches at level 0, or did when it was last added to a frame; and likewise above.
bool watchlist_has_near_views(const Watchlist *watchlist);
bool watchlist_has_far_views(const Watchlist *watchlist);

// These add to a frame level 0, and the other levels, as they have changed since they were last
// added.
void watchlist_add_near_views(Watchlist *watchlist, const ChunkSource *source, Frame *frame);
void watchlist_add_far_views(Watchlist *watchlist, const ChunkSource *source, Frame *frame);
