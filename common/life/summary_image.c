// Draws the chunks of level 1 and above. From level 3 on, a chunk is 8x8 thumbnails, whatever lies
// below them. A fork keeps the images that were asked of it, for as long as their stamps hold.
#include "life/summary.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct Image {
    uint64_t stamp;
    size_t size;
    unsigned char bytes[]; // the first chunk_size() bytes of a chunk
} Image;

typedef struct Canvas {
    Summary *summary;
    int level;
    int phase;
    Chunk *chunk;
} Canvas;

// Where a tile's corner falls within its chunk of the canvas's level.
static int pixel_of(const Canvas *canvas, int64_t tile) {
    return (int)((tile & ((INT64_C(1) << canvas->level) - 1)) * CHUNK_SIDE >> canvas->level);
}

static void draw_row(const Canvas *canvas, const Node *node, Bitmap *layer, int y, uint64_t row) {
    layer->rows[pixel_of(canvas, node->corner.y) + y] |= row << pixel_of(canvas, node->corner.x);
}

static bool draw_tile(void *context, Node *leaf) {
    const Canvas *canvas = context;
    if (!summary_digest(canvas->summary, leaf, canvas->phase)->population)
        return true;
    Chunk cells;
    tile_read_chunk(leaf->tile, canvas->phase, canvas->summary->grid, &cells);
    chunk_shrink(&cells, canvas->level);
    for (int y = 0; y < CHUNK_SIDE >> canvas->level; y++) {
        if (!cells.alive.rows[y])
            continue;
        draw_row(canvas, leaf, &canvas->chunk->alive, y, cells.alive.rows[y]);
        for (int bit = 0; bit < COLOR_BITS; bit++)
            draw_row(canvas, leaf, &canvas->chunk->planes[bit], y, chunk_plane_row(&cells, bit, y));
    }
    return true;
}

static void draw_bytes(const Canvas *canvas, const Node *node, Bitmap *layer, uint64_t rows) {
    for (int y = 0; rows; y++, rows >>= THUMBNAIL_SIDE)
        draw_row(canvas, node, layer, y, rows & 0xFF);
}

static bool draw_thumbnail(void *context, Node *node) {
    const Canvas *canvas = context;
    Thumbnail thumbnail =
        thumbnail_shrink(summary_digest(canvas->summary, node, canvas->phase)->thumbnail,
                         canvas->level - THUMBNAIL_HALVINGS - node->level);
    draw_bytes(canvas, node, &canvas->chunk->alive, thumbnail.alive);
    for (int bit = 0; bit < COLOR_BITS; bit++)
        draw_bytes(canvas, node, &canvas->chunk->planes[bit], thumbnail.planes[bit]);
    return true;
}

static void draw(Canvas *canvas, Point position) {
    *canvas->chunk = (Chunk){.mixed = true};
    bool coarse = canvas->level >= THUMBNAIL_HALVINGS;
    int depth = coarse ? THUMBNAIL_HALVINGS : canvas->level;
    summary_visit(canvas->summary, canvas->level - depth,
                  rect_refine((Rect){position.x, position.y, 1, 1}, depth),
                  coarse ? draw_thumbnail : draw_tile, canvas);
    chunk_simplify(canvas->chunk);
}

static void drop_image(Summary *summary, Image **image) {
    if (*image)
        summary->image_bytes -= sizeof **image + (*image)->size;
    free(*image);
    *image = NULL;
}

void summary_drop_images(Summary *summary, Node *fork) {
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        drop_image(summary, &fork->images[phase]);
}

static void keep_image(Summary *summary, Image **slot, uint64_t stamp, const Chunk *chunk) {
    drop_image(summary, slot);
    Image *image = memory_resize(NULL, sizeof *image + chunk_size(chunk));
    *image = (Image){stamp, chunk_size(chunk)};
    memcpy(image->bytes, chunk, image->size);
    summary->image_bytes += sizeof *image + image->size;
    *slot = image;
}

// Either phase's image may do: a still life has one stamp in both.
static bool recall_image(const Node *fork, uint64_t stamp, Chunk *chunk) {
    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        const Image *image = fork->images[phase];
        if (image && image->stamp == stamp) {
            memcpy(chunk, image->bytes, image->size);
            return true;
        }
    }
    return false;
}

static bool take_node(void *context, Node *node) {
    *(Node **)context = node;
    return false;
}

bool summary_read_chunk(Summary *summary, int level, Point position, int phase, Chunk *chunk) {
    Node *node = NULL;
    summary_visit(summary, level, (Rect){position.x, position.y, 1, 1}, take_node, &node);
    if (!node || !summary_digest(summary, node, phase)->population)
        return false;

    // A node of a lower level fills a quarter at most, and is quick to draw.
    uint64_t stamp = node->digests[phase].stamp;
    bool keeps_images = node->level == level;
    if (keeps_images && recall_image(node, stamp, chunk))
        return true;
    draw(&(Canvas){summary, level, phase, chunk}, position);
    if (keeps_images)
        keep_image(summary, &node->images[phase], stamp, chunk);
    return true;
}
