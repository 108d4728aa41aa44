// Choosing a timelapse's moments and its framing.
#include "paint/camera.h"

#include "base/memory.h"
#include "paint/gif_write.h"

#include <stdlib.h>

struct Camera {
    CameraConfig config;
    int survey_shots; // those of the first pass, if there are two
    int shots_taken;
    Rect bounds; // of what those saw
    GifWriter *gif;
};

Camera *camera_create(const CameraConfig *config) {
    Camera *camera = memory_alloc(sizeof *camera);
    *camera = (Camera){.config = *config, .gif = gif_writer_create(config->frame_ms)};
    camera->config.frames = (int)number_min(config->frames, config->to - config->from + 1);
    if (rect_equal(config->area, RECT_EVERYWHERE))
        camera->survey_shots = camera->config.frames;
    return camera;
}

void camera_destroy(Camera *camera) {
    if (!camera)
        return;
    gif_writer_destroy(camera->gif);
    free(camera);
}

int camera_passes(const Camera *camera) {
    return camera->survey_shots ? 2 : 1;
}

int camera_total_shots(const Camera *camera) {
    return camera_passes(camera) * camera->config.frames;
}

int camera_shots_taken(const Camera *camera) {
    return camera->shots_taken;
}

bool camera_is_done(const Camera *camera) {
    return camera->shots_taken == camera_total_shots(camera);
}

static int next_frame(const Camera *camera) {
    return camera->shots_taken % camera->config.frames;
}

bool camera_is_at_start(const Camera *camera) {
    return next_frame(camera) == 0;
}

int64_t camera_next_generation(const Camera *camera) {
    const CameraConfig *config = &camera->config;
    int64_t span = config->to - config->from;
    int64_t gaps = number_max(config->frames - 1, 1);
    int frame = next_frame(camera);
    return config->from + span / gaps * frame + span % gaps * frame / gaps; // without overflow
}

static bool add_frame(Camera *camera, World *world, Error *error) {
    const CameraConfig *config = &camera->config;
    Rect area = camera->survey_shots ? rect_grow(camera->bounds, 1) : config->area;
    Raster raster = raster_from_world(world, framing_fit(area, config->size));
    if (!gif_writer_add(camera->gif, raster, error))
        return false;
    return gif_writer_size_bytes(camera->gif) <= config->max_bytes ||
           error_set(error, ERROR_TOO_LARGE,
                     "the timelapse passes the limit of %zu MiB at frame %d of %d; ask for fewer "
                     "frames or a smaller size",
                     config->max_bytes >> 20, next_frame(camera) + 1, config->frames);
}

bool camera_shoot(Camera *camera, World *world, Error *error) {
    if (camera->shots_taken < camera->survey_shots)
        camera->bounds = rect_union(camera->bounds, world_bounds(world));
    else if (!add_frame(camera, world, error))
        return false;
    camera->shots_taken++;
    return true;
}

Buffer camera_take_gif(Camera *camera) {
    return gif_writer_finish(camera->gif);
}
