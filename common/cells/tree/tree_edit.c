// Makes trees from others.
#include "cells/tree/tree_edit.h"

#include "cells/tree/collector.h"
#include "cells/tree/memo.h"

enum {
    FIRST_COLLECTION_NODES = 1 << 16,
    WIDEST_LEVEL = 64, // no move takes a cell out of it
};

// One edit under way. Once it is full, what it makes is rubbish.
typedef struct Edit {
    Forest *forest;
    Memo memo;
    size_t first_bytes, max_bytes;
    bool is_full;
} Edit;

static Edit begin_edit(Forest *forest, size_t max_bytes) {
    return (Edit){forest, memo_make(), forest_node_bytes(forest), max_bytes, false};
}

// An edit that was made before finds its nodes again. The memo's entries stand for those.
static size_t edit_bytes(const Edit *edit) {
    size_t made = forest_node_bytes(edit->forest) - edit->first_bytes;
    size_t met = (edit->memo.entries.count - 1) * (sizeof(Block) + NODE_SLOT_BYTES);
    return made > met ? made : met;
}

static NodeId remember(Edit *edit, Quarters key, NodeId node) {
    edit->is_full |= edit_bytes(edit) > edit->max_bytes || forest_is_crowded(edit->forest) ||
                     interner_is_crowded(&edit->memo.entries);
    return (NodeId)memo_put(&edit->memo, key, node);
}

static bool finish_edit(Edit *edit, Tree *tree, NodeId root, int level) {
    memo_free(&edit->memo);
    if (!edit->is_full)
        *tree = tree_trim((Tree){edit->forest, root, level}, TREE_MIN_LEVEL);
    return !edit->is_full;
}

// `upper` where the mask is set, and `lower` elsewhere.
static NodeId blend_leaves(Forest *forest, NodeId lower, const Block *mask, const Leaf *upper) {
    Leaf leaf = forest_read_leaf(forest, lower);
    for (int layer = 0; layer < LEAF_LAYERS; layer++) {
        uint64_t *words = leaf.layers[layer].words;
        for (int i = 0; i < 4; i++)
            words[i] ^= (words[i] ^ upper->layers[layer].words[i]) & mask->words[i];
    }
    return forest_add_leaf(forest, &leaf);
}

// Writing a chunk

typedef struct Writing {
    Forest *forest;
    Rect area; // the chunk's
    const Bitmap *mask;
    const Chunk *chunk;
} Writing;

static Block block_of_bitmap(const Bitmap *bitmap, Point corner) {
    const uint64_t *rows = &bitmap->rows[corner.y & (CHUNK_SIDE - 1)];
    Block block;
    for (int y = 0; y < BLOCK_SIDE; y++)
        block.rows[y] = (uint16_t)(rows[y] >> (corner.x & (CHUNK_SIDE - 1)));
    return block;
}

static NodeId write_leaf(const Writing *writing, Square square) {
    const Chunk *chunk = writing->chunk;
    Block mask = block_of_bitmap(writing->mask, square.corner);
    if (block_is_empty(&mask))
        return square.node;
    Leaf leaf = {{block_of_bitmap(&chunk->alive, square.corner)}};
    for (int bit = 0; bit < COLOR_BITS; bit++) {
        if (chunk->mixed)
            leaf.layers[1 + bit] = block_of_bitmap(&chunk->planes[bit], square.corner);
        else if (chunk->color >> bit & 1)
            leaf.layers[1 + bit] = leaf.layers[0];
    }
    return blend_leaves(writing->forest, square.node, &mask, &leaf);
}

static NodeId write_square(const Writing *writing, Square square) {
    if (square.level == LEAF_LEVEL)
        return write_leaf(writing, square);
    Quarters quarters = forest_quarters(writing->forest, square.node);
    for (int i = 0; i < QUARTER_COUNT; i++) {
        Square quarter = square_quarter(writing->forest, square, i);
        if (quarter.level < CHUNK_SHIFT ||
            rect_has_point(square_area(quarter), (Point){writing->area.x, writing->area.y}))
            quarters[i] = write_square(writing, quarter);
    }
    return forest_join(writing->forest, quarters);
}

Tree tree_write_chunk(Tree tree, Point position, const Bitmap *mask, const Chunk *chunk) {
    Writing writing = {tree.forest, chunk_area(position), mask, chunk};
    while (!rect_has_rect(square_area(tree_square(tree)), writing.area))
        tree = tree_pad(tree, tree.level + 1);
    tree.root = write_square(&writing, tree_square(tree));
    return tree_trim(tree, TREE_MIN_LEVEL);
}

Tree tree_from_shape(const Shape *shape, int color, Forest *forest) {
    Tree tree = tree_empty(forest);
    Chunk chunk;
    chunk_clear(&chunk);
    chunk.color = (uint8_t)color;
    size_t max_nodes = FIRST_COLLECTION_NODES;
    for (size_t i = 0; i < shape_chunk_count(shape); i++) {
        // Each chunk leaves the old way up to the root behind.
        if (forest_node_count(forest) > max_nodes || forest_is_crowded(forest)) {
            tree.root = collector_keep_only(forest, tree.root);
            max_nodes = 2 * forest_node_count(forest) + FIRST_COLLECTION_NODES;
        }
        Point position;
        chunk.alive = *shape_chunk(shape, i, &position);
        tree = tree_write_chunk(tree, position, &chunk.alive, &chunk);
    }
    return tree;
}

// Cutting along a rectangle, within a forest or into another

typedef struct Cutting {
    Edit edit;
    const Forest *from;
    Rect area;
    bool keeps_inside;
    bool drops_colors;
} Cutting;

static NodeId cut_leaf(Cutting *cutting, Square square, uint32_t cuts) {
    Forest *forest = cutting->edit.forest;
    Leaf leaf = forest_read_leaf(cutting->from, square.node);
    Block inside = cuts ? block_from_rect(square.corner, cutting->area) : leaf.layers[0];
    for (int layer = 0; layer < LEAF_LAYERS; layer++)
        for (int i = 0; i < 4; i++)
            leaf.layers[layer].words[i] &=
                cutting->keeps_inside ? inside.words[i] : ~inside.words[i];
    return cutting->drops_colors ? forest_add_block(forest, &leaf.layers[0])
                                 : forest_add_leaf(forest, &leaf);
}

static NodeId cut_square(Cutting *cutting, Square square) {
    if (!square.node || rect_is_empty(rect_intersect(square_area(square), cutting->area)))
        return cutting->keeps_inside ? NODE_EMPTY : square.node;
    uint32_t cuts = square_cuts(square, cutting->area);
    if (!cuts && cutting->from == cutting->edit.forest)
        return cutting->keeps_inside ? square.node : NODE_EMPTY;

    NodeId tint = cutting->drops_colors ? 0 : square.node;
    square.node = node_untinted(square.node);
    if (square.level == LEAF_LEVEL)
        return node_tinted(cut_leaf(cutting, square, cuts), tint);
    Quarters key = {square.node, cuts};
    const int64_t *known = memo_get(&cutting->edit.memo, key);
    if (known)
        return node_tinted((NodeId)*known, tint);
    Quarters quarters = {0};
    for (int i = 0; i < QUARTER_COUNT; i++)
        quarters[i] = cut_square(cutting, square_quarter(cutting->from, square, i));
    NodeId node = forest_join(cutting->edit.forest, quarters);
    return node_tinted((NodeId)memo_put(&cutting->edit.memo, key, node), tint);
}

static Tree cut(Tree tree, Forest *forest, Rect area, bool keeps_inside, bool drops_colors) {
    Cutting cutting = {begin_edit(forest, SIZE_MAX), tree.forest, area, keeps_inside, drops_colors};
    NodeId root = cut_square(&cutting, tree_square(tree));
    finish_edit(&cutting.edit, &tree, root, tree.level);
    return tree;
}

Tree tree_erase(Tree tree, Rect area) {
    return cut(tree, tree.forest, area, false, false);
}

Tree tree_copy(Tree tree, Rect area, int color, Forest *forest) {
    tree = cut(tree, forest, area, true, color != OWN_COLORS);
    if (color != OWN_COLORS)
        tree.root = node_tinted(tree.root, (NodeId)color);
    return tree;
}

// Laying one over another

static NodeId overlay(Edit *edit, NodeId lower, NodeId upper) {
    if (!lower || !upper || lower == upper || edit->is_full)
        return upper ? upper : lower;
    Quarters key = {lower, upper};
    const int64_t *known = memo_get(&edit->memo, key);
    if (known)
        return (NodeId)*known;
    if (upper & NODE_LEAF) {
        Leaf leaf = forest_read_leaf(edit->forest, upper);
        return remember(edit, key, blend_leaves(edit->forest, lower, &leaf.layers[0], &leaf));
    }
    Quarters quarters = forest_quarters(edit->forest, lower);
    Quarters above = forest_quarters(edit->forest, upper);
    for (int i = 0; i < QUARTER_COUNT; i++)
        quarters[i] = overlay(edit, quarters[i], above[i]);
    return remember(edit, key, forest_join(edit->forest, quarters));
}

bool tree_overlay(Tree *tree, Tree upper, size_t max_bytes, size_t *taken_bytes) {
    Edit edit = begin_edit(tree->forest, max_bytes);
    Tree lower = tree_pad(*tree, upper.level);
    NodeId root = overlay(&edit, lower.root, tree_pad(upper, lower.level).root);
    *taken_bytes = edit_bytes(&edit);
    return finish_edit(&edit, tree, root, lower.level);
}

// Moving

// The square of this level that lies among four others, at the low bits of (x, y).
static NodeId square_between(Edit *edit, Quarters around, int level, uint64_t x, uint64_t y) {
    uint64_t low_bits = UINT64_MAX >> (WIDEST_LEVEL - level);
    x &= low_bits;
    y &= low_bits;
    around &=
        (Quarters){UINT32_MAX, x ? UINT32_MAX : 0, y ? UINT32_MAX : 0, x && y ? UINT32_MAX : 0};
    if ((!x && !y) || !quarters_merge(around) || edit->is_full)
        return around[NW];
    if (level == LEAF_LEVEL)
        return forest_leaf_between(edit->forest, around, (int)x, (int)y);
    const int64_t *known = memo_get(&edit->memo, around);
    if (known)
        return (NodeId)*known;

    NodeId grid[4][4];
    for (int i = 0; i < QUARTER_COUNT; i++)
        for (int j = 0; j < QUARTER_COUNT; j++)
            grid[i / 2 * 2 + j / 2][i % 2 * 2 + j % 2] =
                forest_quarters(edit->forest, around[i])[j];
    Quarters quarters = {0};
    for (int i = 0; i < QUARTER_COUNT; i++) {
        int column = (int)(x >> (level - 1)) + i % 2;
        int row = (int)(y >> (level - 1)) + i / 2;
        Quarters near = {grid[row][column], grid[row][column + 1], grid[row + 1][column],
                         grid[row + 1][column + 1]};
        quarters[i] = square_between(edit, near, level - 1, x, y);
    }
    return remember(edit, around, forest_join(edit->forest, quarters));
}

bool tree_move(Tree *tree, Point offset, size_t max_bytes) {
    Quarters around = {0};
    around[(offset.y > 0) * 2 + (offset.x > 0)] = tree_pad(*tree, WIDEST_LEVEL).root;
    Edit edit = begin_edit(tree->forest, max_bytes);
    NodeId root =
        square_between(&edit, around, WIDEST_LEVEL, -(uint64_t)offset.x, -(uint64_t)offset.y);
    return finish_edit(&edit, tree, root, WIDEST_LEVEL);
}
