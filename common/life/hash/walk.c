// HashLife. A square is cut into nine overlapping squares of half its side. Their futures are
// joined into four squares, and the futures of those into the answer.
//
// For a branch of level k that is its far future, 2^(k-2) generations on. For a nearer one, the
// nine squares give their middles as they are.
#include "life/hash/walk.h"

#include "base/memory.h"

enum {
    PATCH_LEVEL = LEAF_LEVEL + 1,
    BRANCH_EFFORT = 250,
    CHECK_EFFORT = 20000, // between two calls of should_halt
};

// For each layer.
static const int PATCH_EFFORTS[] = {
    [CIRCUIT_LIFE] = 250, [CIRCUIT_POLYNOMIAL] = 330, [CIRCUIT_TABLE] = 700};

// Only finished work counts, so a walk never halts on its way back to where it was.
static inline void count_effort(Walk *walk, int effort) {
    walk->effort += effort;
    if (walk->effort < CHECK_EFFORT)
        return;
    walk->is_halted |= walk->should_halt(walk->context, walk->effort);
    walk->effort = 0;
}

static void pin(Pins *pins, const NodeId *nodes, int count) {
    pins->nodes =
        memory_reserve(pins->nodes, &pins->capacity, pins->count + (size_t)count, sizeof *nodes);
    for (int i = 0; i < count; i++)
        pins->nodes[pins->count++] = nodes[i];
}

static void add_layer(const Forest *forest, Patch *patch, Quarters leaves, int layer) {
    for (int i = 0; i < QUARTER_COUNT; i++)
        patch->layers[patch->layer_count][i] = forest_layer(forest, leaves[i], layer);
    patch->layer_count++;
}

static NodeId leap_patch(Walk *walk, NodeId node) {
    Forest *forest = walk->forest;
    Quarters leaves = forest_quarters(forest, node);
    Patch patch;
    patch.layer_count = 0;
    patch.generations = 1 << number_min(walk->stride, PATCH_LEVEL - 2);
    add_layer(forest, &patch, leaves, 0);
    for (int layer = 1; node & NODE_MIXED && layer < LEAF_LAYERS; layer++)
        add_layer(forest, &patch, leaves, layer);

    Leaf middle;
    walk->kernel(walk->circuit, &patch, middle.layers);
    count_effort(walk, patch.layer_count * PATCH_EFFORTS[walk->circuit->variant.kind]);
    return node & NODE_MIXED ? forest_add_leaf(forest, &middle)
                             : forest_add_block(forest, &middle.layers[0]);
}

// The searches wait for memory together.
INTERNER_INLINE void join_all(Forest *forest, const Quarters *quarters, int count, NodeId *nodes) {
    Search searches[5];
#pragma GCC unroll 5
    for (int i = 0; i < count; i++)
        searches[i] = forest_begin_join(forest, quarters[i]);
#pragma GCC unroll 5
    for (int i = 0; i < count; i++)
        nodes[i] = forest_finish_join(forest, &searches[i]);
}

// The nine squares.
enum {
    NORTH = QUARTER_COUNT,
    WEST,
    CENTER,
    EAST,
    SOUTH,
    NINE
};

// The quarters of each.
INTERNER_INLINE void cut_in_nine(const Forest *forest, NodeId node, Quarters nine[NINE]) {
    const NodeId *quarters = forest_branch(forest, node)->quarters;
    Quarters nw = nine[NW] = forest_quarters(forest, quarters[NW]);
    Quarters ne = nine[NE] = forest_quarters(forest, quarters[NE]);
    Quarters sw = nine[SW] = forest_quarters(forest, quarters[SW]);
    Quarters se = nine[SE] = forest_quarters(forest, quarters[SE]);
    nine[NORTH] = (Quarters){nw[NE], ne[NW], nw[SE], ne[SW]};
    nine[WEST] = (Quarters){nw[SW], nw[SE], sw[NW], sw[NE]};
    nine[CENTER] = (Quarters){nw[SE], ne[SW], sw[NE], se[NW]};
    nine[EAST] = (Quarters){ne[SW], ne[SE], se[NW], se[NE]};
    nine[SOUTH] = (Quarters){sw[NE], se[NW], sw[SE], se[SW]};
}

INTERNER_INLINE void join_in_four(Forest *forest, const NodeId nine[NINE], NodeId *four) {
    Quarters corners[] = {
        {nine[NW], nine[NORTH], nine[WEST], nine[CENTER]},
        {nine[NORTH], nine[NE], nine[CENTER], nine[EAST]},
        {nine[WEST], nine[CENTER], nine[SW], nine[SOUTH]},
        {nine[CENTER], nine[EAST], nine[SOUTH], nine[SE]},
    };
    join_all(forest, corners, ARRAY_LENGTH(corners), four);
}

static NodeId find_far_future(Walk *walk, NodeId node, int level);
static NodeId find_near_future(Walk *walk, NodeId node, int level);

// Returns false, with the work so far pinned, if the leap halts.
INTERNER_INLINE bool advance_all(Walk *walk, const NodeId *nodes, int count, int level, bool is_far,
                                 NodeId *futures) {
    for (int done = 0; done < count; done++) {
        int i = walk->is_backward ? count - 1 - done : done;
        NodeId future = is_far ? forest_future(walk->forest, nodes[i]) : NODE_UNKNOWN;
        if (future == NODE_UNKNOWN) {
            future =
                (is_far ? find_far_future : find_near_future)(walk, node_untinted(nodes[i]), level);
            if (future == NODE_UNKNOWN) {
                pin(walk->pins, nodes, count);
                pin(walk->pins, walk->is_backward ? &futures[i + 1] : futures, done);
                return false;
            }
        }
        futures[i] = node_tinted(future, nodes[i]);
    }
    return true;
}

// From the nine parts on.
INTERNER_INLINE NodeId finish_leap(Walk *walk, const NodeId parts[NINE], int level, bool is_far) {
    NodeId four[QUARTER_COUNT];
    NodeId futures[QUARTER_COUNT];
    join_in_four(walk->forest, parts, four);
    if (!advance_all(walk, four, QUARTER_COUNT, level - 1, is_far, futures))
        return NODE_UNKNOWN;
    Search search = forest_begin_join(
        walk->forest, (Quarters){futures[NW], futures[NE], futures[SW], futures[SE]});
    count_effort(walk, BRANCH_EFFORT);
    return forest_finish_join(walk->forest, &search);
}

static NodeId find_far_future(Walk *walk, NodeId node, int level) {
    if (walk->is_halted)
        return NODE_UNKNOWN;
    NodeId future;
    if (level == PATCH_LEVEL) {
        future = leap_patch(walk, node);
    } else {
        NodeId nine[NINE];
        NodeId parts[NINE];
        Quarters quarters[NINE];
        cut_in_nine(walk->forest, node, quarters);
        memcpy(nine, forest_branch(walk->forest, node)->quarters, sizeof(Quarters));
        join_all(walk->forest, &quarters[NORTH], NINE - NORTH, &nine[NORTH]);
        if (!advance_all(walk, nine, NINE, level - 1, true, parts))
            return NODE_UNKNOWN;
        future = finish_leap(walk, parts, level, true);
        if (future == NODE_UNKNOWN)
            pin(walk->pins, nine, NINE);
    }
    if (future != NODE_UNKNOWN)
        forest_set_future(walk->forest, node, future);
    return future;
}

static NodeId find_near_future(Walk *walk, NodeId node, int level) {
    NearFuture near = {node, walk->stride, NODE_EMPTY};
    const NearFuture *known = node ? interner_find(walk->near_futures, NEAR_LAYOUT, &near) : &near;
    if (known || walk->is_halted)
        return known ? known->future : NODE_UNKNOWN;
    if (level == PATCH_LEVEL) {
        near.future = leap_patch(walk, node);
    } else {
        NodeId parts[NINE];
        Quarters quarters[NINE];
        cut_in_nine(walk->forest, node, quarters);
        for (int i = 0; i < NINE; i++)
            parts[i] = forest_middle(walk->forest, quarters[i]);
        near.future = finish_leap(walk, parts, level, walk->stride == level - 3);
    }
    if (near.future != NODE_UNKNOWN)
        interner_add(walk->near_futures, NEAR_LAYOUT, &near);
    return near.future;
}

NodeId walk_find_future(Walk *walk, NodeId node, int level) {
    NodeId future = NODE_UNKNOWN;
    advance_all(walk, &node, 1, level, walk->stride == level - 2, &future);
    return future;
}
