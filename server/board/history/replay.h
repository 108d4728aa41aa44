// A replay: a world made again from an image and the journal after it, a slice at a time. Restarts,
// previews and every way of going back are all replays, by different routes.
#pragma once

#include "board/game.h"
#include "board/history/timeline.h"
#include "board/scheduler.h"

// It borrows its sets, which must outlast any replay.
typedef struct Route {
    Checkpoint from;
    // It applies these entries up to `last_seq`, but for the omitted, and ends at `generation`.
    const Spans *entries;
    const Spans *omitted; // may be NULL
    int64_t last_seq;
    int64_t generation;
} Route;

// The route to an image itself.
Route route_to_image(int64_t image, int64_t generation);

typedef struct Replay Replay;

Replay *replay_create(const Parts *parts, const Route *route);
// Takes NULL too.
void replay_destroy(Replay *replay);

// Is shown each edit that follows an omitted one, before it is applied: with the world as it was
// then, and as it now is. Both are NULL if there was no memory for the two.
typedef void EditObserver(void *context, const Entry *edit, World *was, World *is);
// Call it before the first slice. It makes the replay keep a second world, which omits nothing.
void replay_observe(Replay *replay, EditObserver *observer, void *context);

// Call it before the first slice. Its world then borrows no threads from the boards, and the slices
// that need no resource may run on a worker.
void replay_keep_apart(Replay *replay);

// About how long a slice takes; at first SLICE_NS.
void replay_set_slice_ns(Replay *replay, int64_t slice_ns);

// Moves the end of its route on, to that generation. Later entries wait for the next such call.
void replay_move_on(Replay *replay, int64_t generation);

// Is shown each edit once, with the world that it is about to be applied to.
typedef void EditInspector(void *context, const Entry *edit, World *world);
void replay_inspect(Replay *replay, EditInspector *inspector, void *context);

// Moves the end of its route on, to the game's present.
void replay_follow_present(Replay *replay);

// How large its world may grow. Beside the present, the two get little more than the limit. Alone
// it gets twice that, since a world that once ran here may have overshot it in one generation.
size_t replay_memory_room(const Game *game);

// What its next slice needs.
Resources replay_needs(const Replay *replay);
// Does a slice, unless the world takes that much memory.
bool replay_work(Replay *replay, size_t max_memory_bytes, Error *error);
// The same within replay_memory_room(), and it fails if that is too little.
bool replay_work_beside(Replay *replay, Error *error);
// Whether the last slice stopped at the memory limit.
bool replay_is_full(const Replay *replay);
// Whether the world is a moment of history, rather than part of an image.
bool replay_is_whole(const Replay *replay);
bool replay_is_done(const Replay *replay);
// Tells the task's sender how far it has got.
void replay_report(const Replay *replay, Task *task);

// NULL before the first slice.
World *replay_world(const Replay *replay);
// For the caller to own, once it is done.
World *replay_take_world(Replay *replay);
// Of the last entry applied.
int64_t replay_seq(const Replay *replay);
// The time of all its slices.
int64_t replay_spent_ns(const Replay *replay);
// What has been replayed since the image, or since this was last taken.
Backlog replay_backlog(const Replay *replay);
Backlog replay_take_backlog(Replay *replay);
