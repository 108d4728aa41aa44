// The PNG of `lifeboard run`.
#include "cli/run_picture.h"

#include "paint/png_write.h"

#define MAGNIFIED_SIZE 1024

static Framing frame_as_needed(Rect area) {
    if (number_max(area.w, area.h) <= MAGNIFIED_SIZE)
        return framing_fit(area, MAGNIFIED_SIZE);
    Framing framing = framing_fit(area, RUN_MAX_PICTURE_SIZE);
    framing.zoom = 1;
    return framing;
}

static Framing frame(const Pattern *pattern, Rect area, int size) {
    if (!rect_equal(area, RECT_EVERYWHERE))
        return size ? framing_fit(area, size) : frame_as_needed(area);
    if (size)
        return framing_fit(rect_grow(pattern_bounds(pattern), 1), size);
    Framing framing = frame_as_needed(pattern_bounds(pattern));
    framing.squares = rect_grow(framing.squares, 1);
    return framing;
}

static bool paint(const Pattern *pattern, Framing framing, Raster *raster, Error *error) {
    if (pattern->shape) {
        *raster = raster_from_shape(pattern->shape, pattern->rule.states, framing);
        return true;
    }
    // The rule has no part in the picture of a tree, and might not let it stay one.
    Rule rule = rule_life();
    World *world =
        world_from_tree(&(WorldConfig){.engine = ENGINE_HASH}, &rule, 0, pattern->tree, error);
    if (!world)
        return false;
    *raster = raster_from_world(world, framing);
    world_destroy(world);
    return true;
}

bool run_write_png(const Pattern *pattern, Rect area, int size, Buffer *bytes, Error *error) {
    Raster raster = {0};
    bool ok = paint(pattern, frame(pattern, area, size), &raster, error) &&
              raster_write_png(&raster, bytes, error);
    raster_free(&raster);
    return ok;
}
