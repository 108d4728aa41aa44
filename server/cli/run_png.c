// A picture of a shape, as a PNG.
#include "cli/run_png.h"

#include "base/memory.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SIDE_PIXELS = 4096, // without the margin
    MAGNIFIED_SIDE_PIXELS = 1024,
    MAX_CELL_PIXELS = 16,
    MIN_GRIDDED_CELL_PIXELS = 6, // from which a line is left between cells
};

// Dead, then alive.
static const uint8_t PALETTE[2][3] = {{0x10, 0x14, 0x1C}, {0xF0, 0xF2, 0xF5}};

// Made of squares, with a margin of one. Each is 2^shift cells and `zoom` pixels on a side.
typedef struct Raster {
    Rect bounds;
    int shift;
    int64_t zoom;
    int64_t w, h;
    uint8_t *pixels;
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
    (void)state;
    Raster *raster = context;
    Rect cells = {start.x - raster->bounds.x, start.y - raster->bounds.y, length, 1};
    Rect squares = rect_coarsen(cells, raster->shift);
    int64_t lit = raster->zoom - (raster->zoom >= MIN_GRIDDED_CELL_PIXELS);
    for (int64_t y = 0; y < lit; y++) {
        uint8_t *row = raster->pixels + ((squares.y + 1) * raster->zoom + y) * raster->w;
        for (int64_t x = squares.x; x < squares.x + squares.w; x++)
            memset(row + (x + 1) * raster->zoom, 1, (size_t)lit);
    }
}

bool run_png_encode(const Shape *shape, Buffer *bytes, Error *error) {
    Raster raster = raster_make(shape_bounds(shape));
    shape_visit_runs(shape, draw_run, &raster);
    png_image png = {
        .version = PNG_IMAGE_VERSION,
        .width = (png_uint_32)raster.w,
        .height = (png_uint_32)raster.h,
        .format = PNG_FORMAT_RGB_COLORMAP,
        .colormap_entries = ARRAY_LENGTH(PALETTE),
    };
    png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(png);
    char *room = buffer_extend(bytes, length);
    bool ok = png_image_write_to_memory(&png, room, &length, false, raster.pixels, 0, PALETTE);
    buffer_truncate(bytes, ok ? length : 0);
    free(raster.pixels);
    return ok || error_set(error, ERROR_STORAGE, "cannot make the PNG: %s", png.message);
}
