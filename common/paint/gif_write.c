// Writing a GIF, with giflib. Each frame has its own palette, since the rule may change.
#include "paint/gif_write.h"

#include "base/memory.h"
#include "paint/palette.h"

#include <gif_lib.h>
#include <stdlib.h>

#define COLOR_RESOLUTION_BITS 8

struct GifWriter {
    GifFileType *file;
    Buffer bytes;
    int delay_cs;
    Raster previous; // {0} before the first frame
};

static int take_bytes(GifFileType *file, const GifByteType *bytes, int length) {
    buffer_append(file->UserData, bytes, (size_t)length);
    return length;
}

GifWriter *gif_writer_create(int frame_ms) {
    GifWriter *writer = memory_alloc(sizeof *writer);
    writer->file = memory_check(EGifOpen(&writer->bytes, take_bytes, NULL));
    writer->delay_cs = (frame_ms + 5) / 10;
    EGifSetGifVersion(writer->file, true);
    return writer;
}

void gif_writer_destroy(GifWriter *writer) {
    if (!writer)
        return;
    if (writer->file)
        EGifCloseFile(writer->file, NULL);
    buffer_free(&writer->bytes);
    raster_free(&writer->previous);
    free(writer);
}

// With at least `count` entries.
static ColorMapObject *make_color_map(int states, int count) {
    Rgb palette[PALETTE_SIZE] = {0};
    palette_fill(palette, states);
    ColorMapObject *map = memory_check(GifMakeMapObject(1 << GifBitSize(count), NULL));
    for (int i = 0; i < map->ColorCount; i++)
        map->Colors[i] = (GifColorType){palette[i].r, palette[i].g, palette[i].b};
    return map;
}

static bool put_header(GifFileType *file, const Raster *first) {
    static const char APPLICATION[] = "NETSCAPE2.0";
    static const GifByteType LOOP_FOR_EVER[] = {1, 0, 0};
    ColorMapObject *paper = make_color_map(first->states, 1);
    bool ok = EGifPutScreenDesc(file, framing_width(first->framing), framing_height(first->framing),
                                COLOR_RESOLUTION_BITS, PALETTE_PAPER, paper) &&
              EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE) &&
              EGifPutExtensionBlock(file, sizeof APPLICATION - 1, APPLICATION) &&
              EGifPutExtensionBlock(file, sizeof LOOP_FOR_EVER, LOOP_FOR_EVER) &&
              EGifPutExtensionTrailer(file);
    GifFreeMapObject(paper);
    return ok;
}

// Whether the frame is simpler as its changes, over the one before. It is where most cells are
// still, and not in chaos.
static bool is_better_as_changes(const Raster *raster, const Raster *previous) {
    if (!previous->squares || previous->states != raster->states)
        return false;
    int64_t lit = 0, changed = 0;
    for (size_t i = 0, count = framing_count_squares(raster->framing); i < count; i++) {
        lit += raster->squares[i] != PALETTE_PAPER;
        changed += raster->squares[i] != previous->squares[i];
    }
    return changed < lit;
}

static bool put_pixels(const GifWriter *writer, const Raster *raster, int transparent) {
    int width = framing_width(raster->framing);
    uint8_t *row = memory_alloc(2 * (size_t)width);
    uint8_t *before = row + width;
    bool ok = true;
    for (int y = 0; ok && y < framing_height(raster->framing); y++) {
        raster_read_row(raster, y, row);
        if (transparent != NO_TRANSPARENT_COLOR) {
            raster_read_row(&writer->previous, y, before);
            for (int x = 0; x < width; x++)
                row[x] = row[x] == before[x] ? (uint8_t)transparent : row[x];
        }
        ok = EGifPutLine(writer->file, row, width);
    }
    free(row);
    return ok;
}

static bool put_frame(const GifWriter *writer, const Raster *raster) {
    int unused = raster_highest_index(raster) + 1;
    GraphicsControlBlock control = {
        .DisposalMode = DISPOSE_DO_NOT,
        .DelayTime = writer->delay_cs,
        .TransparentColor =
            is_better_as_changes(raster, &writer->previous) ? unused : NO_TRANSPARENT_COLOR,
    };
    GifByteType extension[4];
    int length = (int)EGifGCBToExtension(&control, extension);
    ColorMapObject *map = make_color_map(raster->states, unused + 1);
    bool ok = EGifPutExtension(writer->file, GRAPHICS_EXT_FUNC_CODE, length, extension) &&
              EGifPutImageDesc(writer->file, 0, 0, framing_width(raster->framing),
                               framing_height(raster->framing), false, map) &&
              put_pixels(writer, raster, control.TransparentColor);
    GifFreeMapObject(map);
    return ok;
}

bool gif_writer_add(GifWriter *writer, Raster raster, Error *error) {
    bool ok = (writer->previous.squares || put_header(writer->file, &raster)) &&
              put_frame(writer, &raster);
    raster_free(&writer->previous);
    writer->previous = raster;
    return ok || error_set(error, ERROR_STORAGE, "cannot make the GIF: %s",
                           GifErrorString(writer->file->Error));
}

size_t gif_writer_size_bytes(const GifWriter *writer) {
    return writer->bytes.length;
}

Buffer gif_writer_finish(GifWriter *writer) {
    EGifCloseFile(writer->file, NULL);
    writer->file = NULL;
    Buffer bytes = writer->bytes;
    writer->bytes = (Buffer){0};
    return bytes;
}
