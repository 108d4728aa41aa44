// The pictures of `lifeboard run`.
#include "cli/run_picture.h"

#include "paint/png_write.h"

enum {
    MAX_SIDE_PIXELS = 4096, // without the margin
    MAGNIFIED_SIDE_PIXELS = 1024,
};

static Framing frame_all(Rect bounds) {
    bool is_small = number_max(bounds.w, bounds.h) <= MAGNIFIED_SIDE_PIXELS;
    Framing framing = framing_fit(bounds, is_small ? MAGNIFIED_SIDE_PIXELS : MAX_SIDE_PIXELS);
    framing.zoom = is_small ? framing.zoom : 1;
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

bool run_write_png(const Pattern *pattern, Buffer *bytes, Error *error) {
    Raster raster = {0};
    bool ok = paint(pattern, frame_all(pattern_bounds(pattern)), &raster, error) &&
              raster_write_png(&raster, bytes, error);
    raster_free(&raster);
    return ok;
}
