// A picture of a shape, as a PNG.
#include "cli/run_png.h"

#include "base/memory.h"
#include "rule/rule.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SIDE_PIXELS = 4096, // without the margin
    MAGNIFIED_SIDE_PIXELS = 1024,
    MAX_CELL_PIXELS = 16,
    MIN_GRIDDED_CELL_PIXELS = 6, // from which a line is left between cells
    // How bright dying cells are: the youngest, and what the older ones approach.
    YOUNGEST_PERCENT = 55,
    FADED_PERCENT = 12,
};

static const uint8_t DEAD[3] = {0x10, 0x14, 0x1C};
static const uint8_t ALIVE[3] = {0xF0, 0xF2, 0xF5};

// Made of squares, with a margin of one. Each is 2^shift cells and `zoom` pixels on a side.
typedef struct Raster {
    Rect bounds;
    int shift;
    int64_t zoom;
    int64_t w, h;
    uint8_t *pixels; // a state each
} Raster;

static Raster raster_make(Rect bounds) {
    Raster raster = {.bounds = bounds};
    int64_t side = number_max(1, number_max(bounds.w, bounds.h));
    while ((side - 1) >> raster.shift >= MAX_SIDE_PIXELS)
        raster.shift++;
    raster.zoom = number_max(1, number_min(MAGNIFIED_SIDE_PIXELS / side, MAX_CELL_PIXELS));
    Rect squares = rect_coarsen((Rect){0, 0, bounds.w, bounds.h}, raster.shift);
    raster.w = (squares.w + 2) * raster.zoom;
    raster.h = (squares.h + 2) * raster.zoom;
    raster.pixels = memory_alloc((size_t)(raster.w * raster.h));
    return raster;
}

static void draw_run(void *context, Point start, int64_t length, int state) {
    Raster *raster = context;
    Rect cells = {start.x - raster->bounds.x, start.y - raster->bounds.y, length, 1};
    Rect squares = rect_coarsen(cells, raster->shift);
    int64_t lit = raster->zoom - (raster->zoom >= MIN_GRIDDED_CELL_PIXELS);
    for (int64_t square = squares.x; square < squares.x + squares.w; square++) {
        uint8_t *corner =
            raster->pixels + ((squares.y + 1) * raster->w + square + 1) * raster->zoom;
        if (*corner && *corner <= state)
            continue;
        for (int64_t y = 0; y < lit; y++)
            memset(corner + y * raster->w, state, (size_t)lit);
    }
}

static int brightness_percent(int state, int states) {
    if (state < 2)
        return 100 * state;
    return YOUNGEST_PERCENT - (YOUNGEST_PERCENT - FADED_PERCENT) * (state - 2) / (states - 2);
}

bool run_png_encode(const Shape *shape, int states, Buffer *bytes, Error *error) {
    uint8_t palette[RULE_MAX_STATES][3];
    for (int state = 0; state < states; state++)
        for (int i = 0; i < 3; i++)
            palette[state][i] =
                (uint8_t)(DEAD[i] + (ALIVE[i] - DEAD[i]) * brightness_percent(state, states) / 100);

    Raster raster = raster_make(shape_bounds(shape));
    shape_visit_runs(shape, draw_run, &raster);
    png_image png = {
        .version = PNG_IMAGE_VERSION,
        .width = (png_uint_32)raster.w,
        .height = (png_uint_32)raster.h,
        .format = PNG_FORMAT_RGB_COLORMAP,
        .colormap_entries = (png_uint_32)states,
    };
    png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(png);
    char *room = buffer_extend(bytes, length);
    bool ok = png_image_write_to_memory(&png, room, &length, false, raster.pixels, 0, palette);
    buffer_truncate(bytes, ok ? length : 0);
    free(raster.pixels);
    return ok || error_set(error, ERROR_STORAGE, "cannot make the PNG: %s", png.message);
}
