// Writing macrocell, in which equal squares are written once.
#include "pattern/format/macrocell_write.h"

#include "cells/tree/memo.h"
#include "cells/tree/tree_edit.h"
#include "pattern/format/macrocell.h"
#include "pattern/format/macrocell_states_write.h"

#include <inttypes.h>

enum {
    // The cells must be moved by a row, which can multiply the nodes. It is given up at this much
    // memory for each byte that the text may have, with some to spare for small trees.
    MEMORY_PER_BYTE = 8,
    PADDING_BYTES = 1 << 20,
};

typedef struct Encoder {
    Writer *writer;
    const Forest *forest;
    Memo numbers; // of the squares written so far: by a node's id, or by a small leaf's cells
    int64_t count;
} Encoder;

static int64_t end_line(Encoder *encoder, Quarters key) {
    buffer_append_char(encoder->writer->text, '\n');
    return memo_put(&encoder->numbers, key, ++encoder->count);
}

// One of the format's 8x8 leaves, which are the quarters of ours.
static int64_t write_leaf(Encoder *encoder, const Block *block, int quarter) {
    uint64_t cells = 0;
    for (int y = 0; y < MACROCELL_LEAF_SIDE; y++) {
        uint64_t row = block->rows[quarter / 2 * MACROCELL_LEAF_SIDE + y];
        cells |= (row >> quarter % 2 * MACROCELL_LEAF_SIDE & UINT8_MAX) << y * MACROCELL_LEAF_SIDE;
    }
    Quarters key = {0, (uint32_t)cells, (uint32_t)(cells >> 32)};
    const int64_t *known = memo_get(&encoder->numbers, key);
    if (!cells || known)
        return cells ? *known : 0;

    Buffer *text = encoder->writer->text;
    for (; cells; cells >>= MACROCELL_LEAF_SIDE) {
        for (unsigned row = cells & UINT8_MAX; row; row >>= 1)
            buffer_append_char(text, row & 1 ? '*' : '.');
        buffer_append_char(text, '$');
    }
    return end_line(encoder, key);
}

// Returns the node's number, having written it if it is new.
static int64_t write_node(Encoder *encoder, NodeId node, int level) {
    if (!node || !writer_has_room(encoder->writer, 0))
        return 0;
    const int64_t *known = memo_get(&encoder->numbers, (Quarters){node});
    if (known)
        return *known;

    int64_t parts[QUARTER_COUNT];
    for (int i = 0; i < QUARTER_COUNT; i++)
        parts[i] = level == LEAF_LEVEL
                       ? write_leaf(encoder, forest_layer(encoder->forest, node, 0), i)
                       : write_node(encoder, forest_quarters(encoder->forest, node)[i], level - 1);
    macrocell_write_branch(encoder->writer->text, level, parts);
    return end_line(encoder, (Quarters){node});
}

static void write_tree(Writer *writer) {
    const Pattern *pattern = writer->pattern;
    Forest forest;
    forest_init(&forest);
    Tree tree = pattern->tree ? tree_copy(quadtree_tree(pattern->tree), RECT_EVERYWHERE, 0, &forest)
                              : tree_from_shape(pattern->shape, 0, &forest);
    size_t room = writer->max_length > SIZE_MAX / 2 / MEMORY_PER_BYTE
                      ? SIZE_MAX
                      : writer->max_length * MEMORY_PER_BYTE + 4 * forest_memory_bytes(&forest) +
                            PADDING_BYTES;
    if (tree_move(&tree, (Point){0, -MACROCELL_ROW_OFFSET}, room)) {
        tree = tree_trim(tree, CHUNK_SHIFT);
        Encoder encoder = {writer, &forest, memo_make(), 0};
        write_node(&encoder, tree.root, tree.level);
        memo_free(&encoder.numbers);
    } else {
        writer->full = true;
    }
    forest_free(&forest);
}

void macrocell_write(Writer *writer) {
    const Pattern *pattern = writer->pattern;
    buffer_printf(writer->text, "[M2] (lifeboard)\n#R %s\n", writer->rule);
    if (pattern->generation)
        buffer_printf(writer->text, "#G %" PRId64 "\n", pattern->generation);
    if (pattern->rule.states > 2)
        macrocell_states_write(writer);
    else
        write_tree(writer);
}
