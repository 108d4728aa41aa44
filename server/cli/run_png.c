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
typedef struct Image {
    Rect bounds;
    int shift;
    int64_t zoom;
    int64_t w, h;
    uint8_t *pixels;
} Image;

static Image image_make(Rect bounds) {
    Image image = {.bounds = bounds};
    int64_t side = number_max(1, number_max(bounds.w, bounds.h));
    while ((side - 1) >> image.shift >= MAX_SIDE_PIXELS)
        image.shift++;
    image.zoom = number_max(1, number_min(MAGNIFIED_SIDE_PIXELS / side, MAX_CELL_PIXELS));
    Rect squares = rect_coarsen((Rect){0, 0, bounds.w, bounds.h}, image.shift);
    image.w = (squares.w + 2) * image.zoom;
    image.h = (squares.h + 2) * image.zoom;
    image.pixels = memory_alloc((size_t)(image.w * image.h));
    return image;
}

static void draw_run(void *context, Point start, int64_t length) {
    Image *image = context;
    Rect cells = {start.x - image->bounds.x, start.y - image->bounds.y, length, 1};
    Rect squares = rect_coarsen(cells, image->shift);
    int64_t lit = image->zoom - (image->zoom >= MIN_GRIDDED_CELL_PIXELS);
    for (int64_t y = 0; y < lit; y++) {
        uint8_t *row = image->pixels + ((squares.y + 1) * image->zoom + y) * image->w;
        for (int64_t x = squares.x; x < squares.x + squares.w; x++)
            memset(row + (x + 1) * image->zoom, 1, (size_t)lit);
    }
}

bool image_encode_png(const Shape *shape, Buffer *bytes, Error *error) {
    Image image = image_make(shape_bounds(shape));
    shape_visit_runs(shape, draw_run, &image);
    png_image png = {
        .version = PNG_IMAGE_VERSION,
        .width = (png_uint_32)image.w,
        .height = (png_uint_32)image.h,
        .format = PNG_FORMAT_RGB_COLORMAP,
        .colormap_entries = ARRAY_LENGTH(PALETTE),
    };
    png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(png);
    char *room = buffer_extend(bytes, length);
    bool ok = png_image_write_to_memory(&png, room, &length, false, image.pixels, 0, PALETTE);
    buffer_truncate(bytes, ok ? length : 0);
    free(image.pixels);
    return ok || error_set(error, ERROR_STORAGE, "cannot make the PNG: %s", png.message);
}
