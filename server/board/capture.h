// A capture: a world on its way into the store as an image.
//
// The board's thread copies the world in slices, and the keeper compresses and writes the pieces,
// each in a transaction of its own. A large world is copied no faster than it is written, so that
// the copy never takes much memory.
#pragma once

#include "board/state.h"

typedef struct Capture Capture;

typedef enum Progress {
    PROGRESS_GOING,   // it wants another slice at once
    PROGRESS_WAITING, // until the board is stirred
    PROGRESS_DONE,
    PROGRESS_FAILED,
} Progress;

typedef struct Captured {
    int64_t image;
    int64_t bytes;
    int64_t cost_ns; // on both threads
    int64_t held_ns; // for which the board's world stood still
} Captured;

// If it is the board's own world, it is held until it has been copied. Any other must be left alone
// until the capture has ended.
Capture *capture_begin(Board *board, World *world);
// For the empty world of a `clear`, which must be stored on a full disk too.
void capture_use_reserve(Capture *capture);
// Once it is done or has failed, it is freed and `*slot` is NULL. It fails with ERROR_CANCELLED
// if it is asked to `give_up`.
Progress capture_work(Board *board, Capture **slot, bool give_up, Captured *result, Error *error);

// For a task: gets an image of the board's world as it is when that can begin, and calls for no
// copy if the newest checkpoint is one. `*capture` starts as NULL.
Progress capture_present(Board *board, Capture **capture, bool give_up, int64_t *image,
                         Error *error);

static inline int64_t progress_due_ns(Progress progress) {
    return progress == PROGRESS_WAITING ? NEVER_NS : AT_ONCE_NS;
}
