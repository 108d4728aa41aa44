// A capture: the stages that put a world into the store as an image.
//
// The board's thread copies the world in slices, and the store's worker compresses the pieces and
// writes them, in transactions of their own. Copying a very large world waits for the writes, so
// that it never takes much memory. A large hashed world is taken as a tree instead, in one go. The
// task must hold RESOURCE_IMAGES until something refers to the image.
#pragma once

#include "board/scheduler.h"
#include "life/world.h"

typedef struct Capture Capture;

typedef struct Captured {
    int64_t image;
    int64_t bytes;
    int64_t cost_ns; // on both threads
    int64_t held_ns; // for which the game's world stood still
} Captured;

// One serves for any number of images, in turn.
Capture *capture_create(const Parts *parts);
void capture_destroy(Capture *capture);

// Each of these returns the task's next stage. The last leads to `then`, or fails the task.

// For a world that is left alone meanwhile. With `frees_space` it may use the store's reserve.
Next capture_world(Capture *capture, World *world, bool frees_space, Next then);
// For the game's world, which is held still until it has been copied. If the newest checkpoint is
// of the present, that image is the result.
Next capture_present(Capture *capture, Task *task, Next then);

Captured capture_result(const Capture *capture);
