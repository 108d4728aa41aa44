// A replay: a world made again from an image and the journal after it, a slice at a time. Restarts,
// rewinds, reverts and restores are all replays, by different routes.
#pragma once

#include "board/history/timeline.h"
#include "board/scheduler.h"
#include "life/world.h"

typedef struct Route {
    Checkpoint from;
    // It applies the entries up to both, and ends at this generation.
    int64_t last_seq;
    int64_t generation;
    // It leaves out these players' edits, from `since_seq` on.
    IdList without;
    int64_t since_seq;
} Route;

// The route to an image itself.
Route route_to_image(int64_t image, int64_t generation);
// Sorts the list, which the route borrows.
void route_leave_out(Route *route, IdList players, int64_t since_seq);
bool route_leaves_out(const Route *route, const Entry *entry);

typedef struct Replay Replay;

Replay *replay_create(const Parts *parts, const Route *route);
// Takes NULL too.
void replay_destroy(Replay *replay);

// What its next slice needs.
Resources replay_needs(const Replay *replay);
// Does a slice, unless the world takes that much memory.
bool replay_work(Replay *replay, size_t max_memory_bytes, Error *error);
// Whether the last slice stopped at the memory limit.
bool replay_is_full(const Replay *replay);
// Whether the world is a moment of history, rather than part of an image.
bool replay_is_whole(const Replay *replay);
bool replay_is_done(const Replay *replay);

// NULL before the first slice.
World *replay_world(const Replay *replay);
// For the caller to own, once it is done.
World *replay_take_world(Replay *replay);
// Of the last entry applied.
int64_t replay_seq(const Replay *replay);
// What has been replayed since the image, or since this was last taken.
Backlog replay_backlog(const Replay *replay);
Backlog replay_take_backlog(Replay *replay);
