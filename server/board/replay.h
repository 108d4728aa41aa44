// A replay: a world made again from an image and the journal after it, a slice at a time. Restarts,
// rewinds, reverts and restores are all replays, by different routes.
#pragma once

#include "board/capture.h"
#include "store/images.h"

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

typedef struct PendingEntry PendingEntry;

typedef struct Replay {
    Route route;
    World *world;    // NULL before the first slice. The caller may take it over at the end.
    int64_t seq;     // of the last entry applied
    Backlog backlog; // what has been replayed since the image, or since the caller cleared this
    bool is_full;    // the last slice stopped at the memory limit

    // The rest is its own.
    Image image;
    int64_t pieces_read;
    Pace pace;
    Buffer bytes; // a piece, or the writes of the entries below
    PendingEntry *entries;
    size_t entry_count, entries_applied;
    int64_t seq_read;
} Replay;

Replay replay_make(const Route *route);
void replay_free(Replay *replay);

// Whether the world is a moment of history, rather than part of an image.
bool replay_is_whole(const Replay *replay);
Progress replay_work(Board *board, Replay *replay, size_t max_memory_bytes, Error *error);
