// A forest: the nodes of quadtrees, each kept once, so that equal squares have equal ids.
//
// A node of level k is a square of side 2^k: a leaf of 16x16 cells, or a branch with four quarters.
// A square whose cells all have one colour is kept without it, and its id carries the colour. So a
// pattern costs the same in any number of colours, until they meet.
//
// Invariants:
// - An empty square of any level is NODE_EMPTY.
// - A node is mixed only if it holds several colours. Its id then carries colour 0.
// - A branch is younger than its quarters.
#pragma once

#include "cells/block.h"
#include "cells/tree/interner.h"

// A record's number, above the bits named here.
typedef uint32_t NodeId;

enum {
    NODE_COLOR = COLOR_COUNT - 1,
    NODE_MIXED = 1 << 4,
    NODE_LEAF = 1 << 5,
    NODE_INDEX_SHIFT = 6,

    NODE_EMPTY = 0,
    NODE_UNKNOWN = 1, // no node has this id

    NODE_SLOT_BYTES = 8, // a node's usual share of its table
    LEAF_LEVEL = BLOCK_SHIFT,
    LEAF_LAYERS = 1 + COLOR_BITS,
};

enum {
    NW,
    NE,
    SW,
    SE,
    QUARTER_COUNT
};

typedef NodeId Quarters __attribute__((vector_size(QUARTER_COUNT * sizeof(NodeId))));

typedef struct Branch {
    NodeId quarters[QUARTER_COUNT];
    NodeId future; // for an engine to fill in; NODE_UNKNOWN until then
} Branch;

// The live cells, and then a plane for each colour bit, 0 where dead.
typedef struct Leaf {
    Block layers[LEAF_LAYERS];
} Leaf;

typedef enum NodeKind {
    KIND_PLAIN_LEAF, // a Block
    KIND_MIXED_LEAF, // a Leaf
    KIND_BRANCH,
    KIND_COUNT,
} NodeKind;

#define PLAIN_LEAF_LAYOUT ((Layout){sizeof(Block), sizeof(Block)})
#define MIXED_LEAF_LAYOUT ((Layout){sizeof(Leaf), sizeof(Leaf)})
#define BRANCH_LAYOUT ((Layout){sizeof(Quarters), sizeof(Branch)})

// The struct is open because a leap's loops are inlined. Pointers into it last until a node is
// made.
typedef struct Forest {
    Interner nodes[KIND_COUNT];
} Forest;

void forest_init(Forest *forest);
void forest_free(Forest *forest);
size_t forest_memory_bytes(const Forest *forest);
// What its nodes take with a usual share of the tables. Unlike the memory, it grows evenly.
size_t forest_node_bytes(const Forest *forest);
size_t forest_node_count(const Forest *forest);
// Whether ids will soon run out.
bool forest_is_crowded(const Forest *forest);

// In colour 0.
NodeId forest_add_block(Forest *forest, const Block *alive);
NodeId forest_add_leaf(Forest *forest, const Leaf *leaf);
Leaf forest_read_leaf(const Forest *forest, NodeId leaf);

// The square of the quarters' own size that lies at their middle.
NodeId forest_middle(Forest *forest, Quarters quarters);
// The same for leaves, at any offset from 0 to 15.
NodeId forest_leaf_between(Forest *forest, Quarters leaves, int x, int y);

static inline uint32_t node_index(NodeId node) {
    return node >> NODE_INDEX_SHIFT;
}

static inline NodeKind node_kind(NodeId node) {
    if (!(node & NODE_LEAF))
        return KIND_BRANCH;
    return node & NODE_MIXED ? KIND_MIXED_LEAF : KIND_PLAIN_LEAF;
}

// The node as it is kept.
static inline NodeId node_untinted(NodeId node) {
    return node & ~(NodeId)NODE_COLOR;
}

// Gives an untinted node the colour of another.
static inline NodeId node_tinted(NodeId node, NodeId like) {
    return node ? node | (like & NODE_COLOR) : NODE_EMPTY;
}

static inline Quarters quarters_tinted(Quarters quarters, NodeId like) {
    return quarters | ((Quarters)(quarters != 0) & (like & NODE_COLOR));
}

static inline NodeId quarters_merge(Quarters quarters) {
    typedef uint64_t Halves __attribute__((vector_size(sizeof(Quarters))));
    uint64_t both = ((Halves)quarters)[0] | ((Halves)quarters)[1];
    return (NodeId)(both | both >> 32);
}

static inline Branch *forest_branch(const Forest *forest, NodeId branch) {
    return interner_record(&forest->nodes[KIND_BRANCH], BRANCH_LAYOUT, node_index(branch));
}

// Threads that share the forest tell each other futures through these two.
static inline NodeId forest_future(const Forest *forest, NodeId branch) {
    return __atomic_load_n(&forest_branch(forest, branch)->future, __ATOMIC_ACQUIRE);
}

static inline void forest_set_future(Forest *forest, NodeId branch, NodeId future) {
    __atomic_store_n(&forest_branch(forest, branch)->future, future, __ATOMIC_RELEASE);
}

static inline Quarters forest_quarters(const Forest *forest, NodeId branch) {
    Quarters quarters;
    memcpy(&quarters, forest_branch(forest, branch), sizeof quarters);
    return quarters_tinted(quarters, branch);
}

// One of a leaf's layers.
static inline const Block *forest_layer(const Forest *forest, NodeId leaf, int layer) {
    if (leaf & NODE_MIXED) {
        const Leaf *mixed =
            interner_record(&forest->nodes[KIND_MIXED_LEAF], MIXED_LEAF_LAYOUT, node_index(leaf));
        return &mixed->layers[layer];
    }
    bool is_set = layer == 0 || leaf >> (layer - 1) & 1;
    return interner_record(&forest->nodes[KIND_PLAIN_LEAF], PLAIN_LEAF_LAYOUT,
                           is_set ? node_index(leaf) : 0);
}

// A branch on its way to being found. Several can wait for memory at once.
typedef struct Search {
    Quarters quarters; // as they are kept
    uint64_t hash;
    NodeId tint; // the colour, or NODE_MIXED
} Search;

INTERNER_INLINE Search forest_begin_join(const Forest *forest, Quarters quarters) {
    NodeId tint = quarters_merge(quarters) & (NODE_MIXED | NODE_COLOR);
    if (tint) {
        Quarters plain = quarters & ~(NodeId)NODE_COLOR;
        if (tint & NODE_MIXED || quarters_merge(quarters_tinted(plain, tint) ^ quarters))
            tint = NODE_MIXED;
        else
            quarters = plain;
    }
    const Interner *branches = &forest->nodes[KIND_BRANCH];
    uint64_t hash = interner_hash(branches, BRANCH_LAYOUT, &quarters);
    interner_prefetch(branches, hash);
    return (Search){quarters, hash, tint};
}

INTERNER_INLINE NodeId forest_finish_join(Forest *forest, const Search *search) {
    if (!quarters_merge(search->quarters))
        return NODE_EMPTY;
    Branch branch = {.future = NODE_UNKNOWN};
    memcpy(branch.quarters, &search->quarters, sizeof branch.quarters);
    uint32_t index =
        interner_intern(&forest->nodes[KIND_BRANCH], BRANCH_LAYOUT, &branch, search->hash);
    return index << NODE_INDEX_SHIFT | search->tint;
}

// The branch with these quarters, which are of one level.
NodeId forest_join(Forest *forest, Quarters quarters);
