// A forest: makes nodes, each in the one form that its cells have.
#include "cells/tree/forest.h"

_Static_assert(NODE_INDEX_SHIFT + INTERNER_INDEX_BITS == 32, "an id holds any record's number");

void forest_init(Forest *forest) {
    interner_init(&forest->nodes[KIND_PLAIN_LEAF], PLAIN_LEAF_LAYOUT);
    interner_init(&forest->nodes[KIND_MIXED_LEAF], MIXED_LEAF_LAYOUT);
    interner_init(&forest->nodes[KIND_BRANCH], BRANCH_LAYOUT);
}

void forest_free(Forest *forest) {
    for (int kind = 0; kind < KIND_COUNT; kind++)
        interner_free(&forest->nodes[kind]);
}

size_t forest_memory_bytes(const Forest *forest) {
    size_t bytes = 0;
    for (int kind = 0; kind < KIND_COUNT; kind++)
        bytes += interner_memory_bytes(&forest->nodes[kind]);
    return bytes;
}

size_t forest_node_bytes(const Forest *forest) {
    size_t bytes = 0;
    for (const Interner *nodes = forest->nodes; nodes < forest->nodes + KIND_COUNT; nodes++)
        bytes += nodes->count * (nodes->layout.record_size + NODE_SLOT_BYTES);
    return bytes;
}

size_t forest_node_count(const Forest *forest) {
    size_t count = 0;
    for (int kind = 0; kind < KIND_COUNT; kind++)
        count += interner_count(&forest->nodes[kind]) - 1;
    return count;
}

bool forest_is_crowded(const Forest *forest) {
    bool crowded = false;
    for (int kind = 0; kind < KIND_COUNT; kind++)
        crowded |= interner_is_crowded(&forest->nodes[kind]);
    return crowded;
}

NodeId forest_add_block(Forest *forest, const Block *alive) {
    if (block_is_empty(alive))
        return NODE_EMPTY;
    uint32_t index = interner_add(&forest->nodes[KIND_PLAIN_LEAF], PLAIN_LEAF_LAYOUT, alive);
    return index << NODE_INDEX_SHIFT | NODE_LEAF;
}

NodeId forest_add_leaf(Forest *forest, const Leaf *leaf) {
    const Block *alive = &leaf->layers[0];
    NodeId color = 0;
    for (int bit = 0; bit < COLOR_BITS; bit++) {
        const Block *plane = &leaf->layers[1 + bit];
        if (block_is_empty(plane))
            continue;
        if (memcmp(plane, alive, sizeof *plane) != 0) {
            uint32_t index = interner_add(&forest->nodes[KIND_MIXED_LEAF], MIXED_LEAF_LAYOUT, leaf);
            return index << NODE_INDEX_SHIFT | NODE_LEAF | NODE_MIXED;
        }
        color |= 1U << bit;
    }
    return node_tinted(forest_add_block(forest, alive), color);
}

Leaf forest_read_leaf(const Forest *forest, NodeId leaf) {
    Leaf cells;
    for (int layer = 0; layer < LEAF_LAYERS; layer++)
        cells.layers[layer] = *forest_layer(forest, leaf, layer);
    return cells;
}

NodeId forest_join(Forest *forest, Quarters quarters) {
    Search search = forest_begin_join(forest, quarters);
    return forest_finish_join(forest, &search);
}

static Block layer_between(const Forest *forest, Quarters leaves, int layer, int x, int y) {
    uint16_t rows[2 * BLOCK_SIDE];
    for (int half = 0; half < 2; half++) {
        const Block *west = forest_layer(forest, leaves[2 * half], layer);
        const Block *east = forest_layer(forest, leaves[2 * half + 1], layer);
        for (int row = 0; row < BLOCK_SIDE; row++)
            rows[half * BLOCK_SIDE + row] =
                (uint16_t)((west->rows[row] | (uint32_t)east->rows[row] << BLOCK_SIDE) >> x);
    }
    Block block;
    memcpy(&block, &rows[y], sizeof block);
    return block;
}

NodeId forest_leaf_between(Forest *forest, Quarters leaves, int x, int y) {
    Leaf leaf = {{layer_between(forest, leaves, 0, x, y)}};
    if (!(quarters_merge(leaves) & (NODE_MIXED | NODE_COLOR)))
        return forest_add_block(forest, &leaf.layers[0]);
    for (int layer = 1; layer < LEAF_LAYERS; layer++)
        leaf.layers[layer] = layer_between(forest, leaves, layer, x, y);
    return forest_add_leaf(forest, &leaf);
}

NodeId forest_middle(Forest *forest, Quarters quarters) {
    if (quarters_merge(quarters) & NODE_LEAF)
        return forest_leaf_between(forest, quarters, BLOCK_SIDE / 2, BLOCK_SIDE / 2);
    return forest_join(forest, (Quarters){forest_quarters(forest, quarters[NW])[SE],
                                          forest_quarters(forest, quarters[NE])[SW],
                                          forest_quarters(forest, quarters[SW])[NE],
                                          forest_quarters(forest, quarters[SE])[NW]});
}
