// The watchlist: knows what is watched, and makes frames of it.
#pragma once

#include "channel/frame.h"
#include "life/world.h"
#include "protocol/records.h"

typedef struct Watchlist Watchlist;

Watchlist *watchlist_create(void);
void watchlist_destroy(Watchlist *watchlist);

// Replaces the connection's view. An empty one forgets the connection.
void watchlist_watch(Watchlist *watchlist, int64_t connection, View view);

// Whether anyone watches at level 0.
bool watchlist_has_near_views(const Watchlist *watchlist);

// A frame of level 0, which the caller owns and numbers. `world` may be another than last time only
// if `world_number` is too.
Frame *watchlist_make_frame(Watchlist *watchlist, World *world, int64_t world_number);
// Adds the other levels to the frame just made, as they have changed since they were last added.
void watchlist_add_far_views(Watchlist *watchlist, World *world, Frame *frame);
