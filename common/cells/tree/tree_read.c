// Reads a tree's cells and chunks.
#include "cells/tree/tree_read.h"

#include "cells/thumbnail.h"

typedef struct Visit {
    const Forest *forest;
    int level;
    Rect positions;
    SquareVisitor *visit;
    void *context;
} Visit;

static bool visit_quarters(const Visit *visit, Square square) {
    for (int i = 0; i < QUARTER_COUNT; i++) {
        Square quarter = square_quarter(visit->forest, square, i);
        if (!quarter.node)
            continue;
        Rect covered = rect_coarsen(square_area(quarter), visit->level);
        if (rect_is_empty(rect_intersect(covered, visit->positions)))
            continue;
        if (!(quarter.level <= visit->level
                  ? visit->visit(visit->context, quarter, (Point){covered.x, covered.y})
                  : visit_quarters(visit, quarter)))
            return false;
    }
    return true;
}

void tree_visit(Tree tree, int level, Rect positions, SquareVisitor *visit, void *context) {
    visit_quarters(&(Visit){tree.forest, level, positions, visit, context}, tree_square(tree));
}

static int get_in_leaf(const Forest *forest, NodeId leaf, Point cell) {
    int bits = 0;
    for (int layer = 0; layer < LEAF_LAYERS; layer++) {
        unsigned row = forest_layer(forest, leaf, layer)->rows[cell.y & (BLOCK_SIDE - 1)];
        bits |= (int)(row >> (cell.x & (BLOCK_SIDE - 1)) & 1) << layer;
    }
    return bits & 1 ? bits >> 1 : CELL_DEAD;
}

int tree_get(Tree tree, Point cell) {
    Square root = tree_square(tree);
    if (!rect_has_point(square_area(root), cell))
        return CELL_DEAD;
    Point within = {cell.x - root.corner.x, cell.y - root.corner.y};
    NodeId node = tree.root;
    for (int bit = tree.level - 1; bit >= LEAF_LEVEL; bit--)
        node =
            forest_quarters(tree.forest, node)[(within.y >> bit & 1) * 2 + (within.x >> bit & 1)];
    return get_in_leaf(tree.forest, node, cell);
}

static Square first_leaf(const Forest *forest, Square square) {
    while (square.level > LEAF_LEVEL) {
        int quarter = NW;
        while (!forest_quarters(forest, square.node)[quarter])
            quarter++;
        square = square_quarter(forest, square, quarter);
    }
    return square;
}

static bool has_cells(const Block *block, int x, int y, int side) {
    unsigned any = 0;
    for (int row = y; row < y + side; row++)
        any |= block->rows[row];
    return any >> x & ((1U << side) - 1);
}

static Point first_in_leaf(const Forest *forest, Square leaf) {
    const Block *alive = forest_layer(forest, leaf.node, 0);
    int x = 0;
    int y = 0;
    for (int side = BLOCK_SIDE / 2; side > 0; side /= 2) {
        int quarter = NW;
        while (!has_cells(alive, x + quarter % 2 * side, y + quarter / 2 * side, side))
            quarter++;
        x += quarter % 2 * side;
        y += quarter / 2 * side;
    }
    return (Point){leaf.corner.x + x, leaf.corner.y + y};
}

Point square_first_cell(const Forest *forest, Square square) {
    return first_in_leaf(forest, first_leaf(forest, square));
}

static int first_color(const Forest *forest, Square square) {
    if (square.node & NODE_MIXED)
        square = first_leaf(forest, square);
    if (square.node & NODE_MIXED)
        return get_in_leaf(forest, square.node, first_in_leaf(forest, square));
    return (int)(square.node & NODE_COLOR);
}

void node_read_chunk(const Forest *forest, NodeId node, Chunk *chunk) {
    chunk->age_bits = 0;
    chunk->mixed = node & NODE_MIXED;
    chunk->color = node & NODE_COLOR;
    Quarters quarters = forest_quarters(forest, node);
    for (int band = 0; band < CHUNK_SIDE / BLOCK_SIDE; band++) {
        Quarters west = forest_quarters(forest, quarters[band & 2]);
        Quarters east = forest_quarters(forest, quarters[(band & 2) + 1]);
        int first = band % 2 * 2;
        Quarters leaves = {west[first], west[first + 1], east[first], east[first + 1]};
        for (int layer = 0; layer < (chunk->mixed ? LEAF_LAYERS : 1); layer++) {
            Bitmap *bitmap = layer ? &chunk->planes[layer - 1] : &chunk->alive;
            uint64_t *rows = &bitmap->rows[band * BLOCK_SIDE];
            memset(rows, 0, BLOCK_SIDE * sizeof *rows);
            for (int i = 0; i < 4; i++) {
                const Block *block = forest_layer(forest, leaves[i], layer);
                for (int y = 0; leaves[i] && y < BLOCK_SIDE; y++)
                    rows[y] |= (uint64_t)block->rows[y] << i * BLOCK_SIDE;
            }
        }
    }
}

typedef struct Drawing {
    const Forest *forest;
    int level;
    Chunk *chunk;
} Drawing;

static bool draw_cells(void *context, Square square, Point position) {
    (void)position;
    const Drawing *drawing = context;
    node_read_chunk(drawing->forest, square.node, drawing->chunk);
    return true;
}

static bool draw_shrunken(void *context, Square square, Point position) {
    const Drawing *drawing = context;
    Chunk cells;
    node_read_chunk(drawing->forest, square.node, &cells);
    chunk_shrink(&cells, drawing->level);
    int side = CHUNK_SIDE >> drawing->level;
    int left = (int)(position.x * side & (CHUNK_SIDE - 1));
    int top = (int)(position.y * side & (CHUNK_SIDE - 1));
    for (int y = 0; y < side; y++) {
        drawing->chunk->alive.rows[top + y] |= cells.alive.rows[y] << left;
        for (int bit = 0; bit < COLOR_BITS; bit++)
            drawing->chunk->planes[bit].rows[top + y] |= chunk_plane_row(&cells, bit, y) << left;
    }
    return true;
}

static bool draw_pixel(void *context, Square square, Point position) {
    const Drawing *drawing = context;
    chunk_set(drawing->chunk, (int)(position.x & (CHUNK_SIDE - 1)),
              (int)(position.y & (CHUNK_SIDE - 1)), first_color(drawing->forest, square));
    return true;
}

bool tree_read_chunk(Tree tree, int level, Point position, Chunk *chunk) {
    chunk_clear(chunk);
    if (!rect_has_point(rect_coarsen(RECT_EVERYWHERE, CHUNK_SHIFT + level), position))
        return false;
    Drawing drawing = {tree.forest, level, chunk};
    Rect one = {position.x, position.y, 1, 1};
    if (level == 0) {
        tree_visit(tree, CHUNK_SHIFT, one, draw_cells, &drawing);
        return !bitmap_is_empty(&chunk->alive);
    }
    chunk_clear_mixed(chunk);
    if (level < LEAF_LEVEL)
        tree_visit(tree, CHUNK_SHIFT, rect_refine(one, level), draw_shrunken, &drawing);
    else
        tree_visit(tree, level, rect_refine(one, CHUNK_SHIFT), draw_pixel, &drawing);
    chunk_simplify(chunk);
    return !bitmap_is_empty(&chunk->alive);
}
