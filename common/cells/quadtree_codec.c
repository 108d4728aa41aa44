// A quadtree as bytes. The decoder makes each node as anyone would, and demands that it gets the
// next id of its kind. So whatever it accepts keeps a forest's invariants.
#include "cells/quadtree_codec.h"

#include "base/memory.h"
#include "base/random.h"
#include "cells/tree/tree.h"

#include <stdlib.h>

enum {
    VERSION = 1,
    CHECKSUM_BYTES = 8,
    ROW_BYTES = 2,
};

static uint64_t load_bytes(const uint8_t *bytes, size_t count) {
    uint64_t value = 0;
    for (size_t i = 0; i < count; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

uint64_t quadtree_checksum(const void *bytes, size_t length) {
    uint64_t sum = length;
    for (size_t at = 0; at < length; at += 8)
        sum = random_mix(sum + 1) ^
              load_bytes((const uint8_t *)bytes + at, length - at < 8 ? length - at : 8);
    return random_mix(sum + 1);
}

// Encoding

static void put_bytes(Buffer *bytes, uint64_t value, size_t count) {
    char *room = buffer_extend(bytes, count);
    for (size_t i = 0; i < count; i++)
        room[i] = (char)(value >> 8 * i);
}

static void put_number(Buffer *bytes, uint32_t number) {
    uint64_t packed = 0;
    size_t count = 0;
    for (; number >= 0x80; number >>= 7)
        packed |= (uint64_t)((number & 0x7F) | 0x80) << 8 * count++;
    put_bytes(bytes, packed | (uint64_t)number << 8 * count, count + 1);
}

static void put_block(Buffer *bytes, const Block *block) {
    unsigned used = 0;
    for (int y = 0; y < BLOCK_SIDE; y++)
        used |= (unsigned)(block->rows[y] != 0) << y;
    put_bytes(bytes, used, ROW_BYTES);
    for (; used; used &= used - 1)
        put_bytes(bytes, block->rows[__builtin_ctz(used)], ROW_BYTES);
}

static void put_node(Buffer *bytes, NodeKind kind, const void *record) {
    if (kind == KIND_BRANCH)
        for (int i = 0; i < QUARTER_COUNT; i++)
            put_number(bytes, ((const Branch *)record)->quarters[i]);
    else
        for (int layer = 0; layer < (kind == KIND_MIXED_LEAF ? LEAF_LAYERS : 1); layer++)
            put_block(bytes, (const Block *)record + layer);
}

void quadtree_encode(const Quadtree *quadtree, Buffer *bytes) {
    size_t start = bytes->length;
    Tree tree = quadtree_tree(quadtree);
    put_number(bytes, VERSION);
    for (NodeKind kind = 0; kind < KIND_COUNT; kind++) {
        const Interner *nodes = &tree.forest->nodes[kind];
        put_number(bytes, nodes->count - 1);
        for (uint32_t index = 1; index < nodes->count; index++)
            put_node(bytes, kind, interner_record(nodes, nodes->layout, index));
    }
    put_number(bytes, tree.root);
    put_bytes(bytes, quadtree_checksum(bytes->data + start, bytes->length - start), CHECKSUM_BYTES);
}

// Decoding

typedef struct Decoder {
    const uint8_t *at, *end;
    bool is_damaged; // from then on all is read as 0
    size_t room_bytes;
    Forest forest;
    struct BranchFacts {
        uint8_t level;
        bool is_mixed;
    } * branches; // by number
} Decoder;

static uint64_t take_bytes(Decoder *decoder, size_t count) {
    decoder->is_damaged |= (size_t)(decoder->end - decoder->at) < count;
    if (decoder->is_damaged)
        return 0;
    decoder->at += count;
    return load_bytes(decoder->at - count, count);
}

static uint32_t take_number(Decoder *decoder) {
    uint64_t number = 0;
    uint64_t byte = 0x80;
    for (int shift = 0; byte & 0x80 && shift < 32; shift += 7) {
        byte = take_bytes(decoder, 1);
        number |= (byte & 0x7F) << shift;
    }
    decoder->is_damaged |= byte & 0x80 || number > UINT32_MAX;
    return decoder->is_damaged ? 0 : (uint32_t)number;
}

static NodeId take_leaf(Decoder *decoder, int layers) {
    Leaf leaf = {0};
    for (int layer = 0; layer < layers; layer++) {
        for (uint64_t used = take_bytes(decoder, ROW_BYTES); used; used &= used - 1) {
            int y = __builtin_ctzll(used);
            leaf.layers[layer].rows[y] = (uint16_t)take_bytes(decoder, ROW_BYTES);
            decoder->is_damaged |= (leaf.layers[layer].rows[y] & ~leaf.layers[0].rows[y]) != 0;
        }
    }
    return forest_add_leaf(&decoder->forest, &leaf);
}

// `*level` is 0, or that of the ids before it, which this one must share.
static NodeId take_id(Decoder *decoder, int *level) {
    NodeId node = take_number(decoder);
    if (!node)
        return NODE_EMPTY;
    uint32_t index = node_index(node);
    bool is_mixed = node & NODE_MIXED;
    bool is_sound = index > 0 && index < decoder->forest.nodes[node_kind(node)].count &&
                    !(is_mixed && node & NODE_COLOR) &&
                    (node & NODE_LEAF || decoder->branches[index].is_mixed == is_mixed);
    int own = !is_sound || node & NODE_LEAF ? LEAF_LEVEL : decoder->branches[index].level;
    decoder->is_damaged |= !is_sound || (*level && *level != own);
    *level = own;
    return decoder->is_damaged ? NODE_EMPTY : node;
}

static NodeId take_branch(Decoder *decoder, uint32_t index) {
    int level = 0;
    Quarters quarters = {0};
    for (int i = 0; i < QUARTER_COUNT; i++)
        quarters[i] = take_id(decoder, &level);
    decoder->is_damaged |= level >= TREE_MAX_LEVEL;
    NodeId node = forest_join(&decoder->forest, quarters);
    decoder->branches[index] = (struct BranchFacts){(uint8_t)(level + 1), node & NODE_MIXED};
    return node;
}

// False if they would take too much memory.
static bool take_nodes(Decoder *decoder, NodeKind kind) {
    uint32_t count = take_number(decoder);
    decoder->is_damaged |=
        count > (size_t)(decoder->end - decoder->at) || count >= INTERNER_MAX_RECORDS - 1;
    if (decoder->is_damaged)
        return true;
    size_t bytes = count * decoder->forest.nodes[kind].layout.record_size;
    if (bytes > decoder->room_bytes)
        return false;
    decoder->room_bytes -= bytes;

    if (kind == KIND_BRANCH)
        decoder->branches = memory_alloc((count + 1) * sizeof *decoder->branches);
    for (uint32_t index = 1; index <= count && !decoder->is_damaged; index++) {
        NodeId node = kind == KIND_BRANCH
                          ? take_branch(decoder, index)
                          : take_leaf(decoder, kind == KIND_MIXED_LEAF ? LEAF_LAYERS : 1);
        decoder->is_damaged |=
            node_index(node) != index || node_kind(node) != kind || node & NODE_COLOR;
    }
    return true;
}

static bool take_tree(Decoder *decoder, Tree *tree, Error *error) {
    size_t max_bytes = decoder->room_bytes;
    decoder->is_damaged |= take_number(decoder) != VERSION;
    for (NodeKind kind = 0; kind < KIND_COUNT; kind++)
        if (!take_nodes(decoder, kind))
            return error_set(error, ERROR_TOO_LARGE,
                             "the tree would pass the memory limit of %zu bytes", max_bytes);
    int level = 0;
    NodeId root = take_id(decoder, &level);
    *tree = (Tree){&decoder->forest, root, root ? level : TREE_MIN_LEVEL};
    return (!decoder->is_damaged && decoder->at == decoder->end && tree->level >= TREE_MIN_LEVEL) ||
           error_set(error, ERROR_STORAGE, "the bytes of a tree are damaged");
}

Quadtree *quadtree_decode(const void *bytes, size_t length, size_t max_bytes, Error *error) {
    size_t body = length < CHECKSUM_BYTES ? 0 : length - CHECKSUM_BYTES;
    Decoder decoder = {.at = bytes, .end = bytes, .is_damaged = true, .room_bytes = max_bytes};
    if (body) {
        decoder.end += body;
        decoder.is_damaged =
            load_bytes(decoder.end, CHECKSUM_BYTES) != quadtree_checksum(bytes, body);
    }
    forest_init(&decoder.forest);
    Tree tree;
    Quadtree *quadtree =
        take_tree(&decoder, &tree, error) ? quadtree_from_tree(tree, RECT_EVERYWHERE) : NULL;
    forest_free(&decoder.forest);
    free(decoder.branches);
    return quadtree;
}
