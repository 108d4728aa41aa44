// Writing a raster as a PNG, with libpng.
#include "paint/png_write.h"

#include "base/memory.h"
#include "paint/palette.h"

#include <png.h>
#include <stdlib.h>

bool raster_write_png(const Raster *raster, Buffer *bytes, Error *error) {
    Rgb palette[PALETTE_SIZE];
    palette_fill(palette, raster->states);
    png_image png = {
        .version = PNG_IMAGE_VERSION,
        .width = (png_uint_32)framing_width(raster->framing),
        .height = (png_uint_32)framing_height(raster->framing),
        .format = PNG_FORMAT_RGB_COLORMAP,
        .colormap_entries = raster_highest_index(raster) + 1U, // so that a pixel takes few bits
    };
    uint8_t *pixels = memory_alloc((size_t)png.width * png.height);
    for (size_t y = 0; y < png.height; y++)
        raster_read_row(raster, (int)y, &pixels[y * png.width]);

    png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(png);
    void *room = memory_resize(NULL, length);
    bool ok = png_image_write_to_memory(&png, room, &length, false, pixels, 0, palette);
    if (ok)
        buffer_append(bytes, room, length);
    free(room);
    free(pixels);
    return ok || error_set(error, ERROR_STORAGE, "cannot make the PNG: %s", png.message);
}
