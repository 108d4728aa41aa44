// Draws the chunks of level 1 and above. From level 3 on, a chunk is 8x8 thumbnails, whatever lies
// below them. A fork caches the chunks drawn for it until their stamps change.
#include "life/tiles/zoom.h"

typedef struct Drawing {
    Summary *summary;
    int level;
    int phase;
    Chunk *chunk;
} Drawing;

// Where a tile's corner falls within its chunk of the drawing's level.
static int pixel_of(const Drawing *drawing, int64_t tile) {
    return (int)((tile & ((INT64_C(1) << drawing->level) - 1)) * CHUNK_SIDE >> drawing->level);
}

static void draw_row(const Drawing *drawing, Point corner, Bitmap *layer, int y, uint64_t row) {
    layer->rows[pixel_of(drawing, corner.y) + y] |= row << pixel_of(drawing, corner.x);
}

static bool draw_tile(void *context, Node *leaf) {
    const Drawing *drawing = context;
    if (!summary_totals(drawing->summary, leaf, drawing->phase)->population)
        return true;
    Chunk cells;
    summary_read_leaf(drawing->summary, leaf, drawing->phase, &cells);
    Point corner = summary_node_corner(leaf);
    chunk_shrink(&cells, drawing->level);
    for (int y = 0; y < CHUNK_SIDE >> drawing->level; y++) {
        if (!cells.alive.rows[y])
            continue;
        draw_row(drawing, corner, &drawing->chunk->alive, y, cells.alive.rows[y]);
        for (int bit = 0; bit < COLOR_BITS; bit++)
            draw_row(drawing, corner, &drawing->chunk->planes[bit], y,
                     chunk_plane_row(&cells, bit, y));
    }
    return true;
}

static void draw_bytes(const Drawing *drawing, Point corner, Bitmap *layer, uint64_t rows) {
    for (int y = 0; rows; y++, rows >>= THUMBNAIL_SIDE)
        draw_row(drawing, corner, layer, y, rows & 0xFF);
}

static bool draw_thumbnail(void *context, Node *node) {
    const Drawing *drawing = context;
    Thumbnail thumbnail =
        thumbnail_shrink(summary_totals(drawing->summary, node, drawing->phase)->thumbnail,
                         drawing->level - THUMBNAIL_HALVINGS - summary_node_level(node));
    Point corner = summary_node_corner(node);
    draw_bytes(drawing, corner, &drawing->chunk->alive, thumbnail.alive);
    for (int bit = 0; bit < COLOR_BITS; bit++)
        draw_bytes(drawing, corner, &drawing->chunk->planes[bit], thumbnail.planes[bit]);
    return true;
}

static void draw(Drawing *drawing, Point position) {
    chunk_clear_mixed(drawing->chunk);
    bool coarse = drawing->level >= THUMBNAIL_HALVINGS;
    int depth = coarse ? THUMBNAIL_HALVINGS : drawing->level;
    summary_visit(drawing->summary, drawing->level - depth,
                  rect_refine((Rect){position.x, position.y, 1, 1}, depth),
                  coarse ? draw_thumbnail : draw_tile, drawing);
    chunk_simplify(drawing->chunk);
}

static bool take_node(void *context, Node *node) {
    *(Node **)context = node;
    return false;
}

bool zoom_read_chunk(Summary *summary, int level, Point position, int phase, Chunk *chunk) {
    Node *node = NULL;
    summary_visit(summary, level, (Rect){position.x, position.y, 1, 1}, take_node, &node);
    if (!node || !summary_totals(summary, node, phase)->population)
        return false;

    // A node of a lower level fills a quarter at most, and is quick to draw.
    uint64_t stamp = summary_totals(summary, node, phase)->stamp;
    bool is_cached = summary_node_level(node) == level;
    if (!is_cached || !summary_find_cached_chunk(node, stamp, chunk)) {
        draw(&(Drawing){summary, level, phase, chunk}, position);
        if (is_cached)
            summary_cache_chunk(summary, node, phase, stamp, chunk);
    }
    return !bitmap_is_empty(&chunk->alive);
}
