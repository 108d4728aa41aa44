// The camera of a timelapse. It says which generation it wants to see next, and its caller brings a
// world there, by stepping or by replaying.
//
// The frames are evenly spaced, and the first and the last are at the ends of the range. With no
// area given it goes through the range twice: first to find where cells are, and then to film them.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "life/world.h"

typedef struct CameraConfig {
    Rect area;        // or RECT_EVERYWHERE, for all that any frame has
    int64_t from, to; // generations
    int frames;       // fewer if the range has fewer generations
    int size;         // the most pixels on a side
    int frame_ms;
    size_t max_bytes;
} CameraConfig;

typedef struct Camera Camera;

Camera *camera_create(const CameraConfig *config);
// Takes NULL too.
void camera_destroy(Camera *camera);

int camera_passes(const Camera *camera);
// A shot is one look at a world: a frame, or its like in the first pass.
int camera_total_shots(const Camera *camera);
int camera_shots_taken(const Camera *camera);
bool camera_is_done(const Camera *camera);
// Whether the next shot begins a pass, so that a new world is needed.
bool camera_is_at_start(const Camera *camera);
int64_t camera_next_generation(const Camera *camera);

// Fails with ERROR_TOO_LARGE once the GIF is past `max_bytes`.
bool camera_shoot(Camera *camera, World *world, Error *error);
// The GIF, for the caller to own, once it is done.
Buffer camera_take_gif(Camera *camera);
