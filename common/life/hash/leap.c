// HashLife. A square is cut into nine overlapping squares of half its side. Their futures are
// joined into four squares, and the futures of those into the answer.
//
// A branch of level k keeps the future that is furthest off, 2^(k-2) generations on. Nearer ones
// are kept aside, by their stride. For those, the nine squares give their middles as they are.
#include "life/hash/leap.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    PATCH_LEVEL = LEAF_LEVEL + 1,
    BRANCH_EFFORT = 250,
    CHECK_EFFORT = 20000, // between two looks at the limits
};

// For each layer.
static const int PATCH_EFFORTS[] = {
    [CIRCUIT_LIFE] = 250, [CIRCUIT_POLYNOMIAL] = 330, [CIRCUIT_TABLE] = 700};

typedef struct NearFuture {
    NodeId node;
    int32_t stride;
    NodeId future;
} NearFuture;

#define NEAR_LAYOUT ((Layout){offsetof(NearFuture, future), sizeof(NearFuture)})

struct Leaper {
    Circuit circuit;
    Forest *forest;
    KernelLeap *kernel;
    Interner near_futures;

    // Of the leap under way, or the last.
    int stride;
    LeapLimits limits;
    int unmetered_effort;
    bool is_halted, is_full;
    NodeId *pins; // what it had in hand when it halted
    size_t pin_count, pin_capacity;
};

Leaper *leaper_create(Forest *forest, KernelLeap *kernel, const Rule *rule) {
    Leaper *leaper = memory_check(aligned_alloc(_Alignof(Leaper), sizeof *leaper));
    *leaper = (Leaper){.forest = forest, .kernel = kernel};
    interner_init(&leaper->near_futures, NEAR_LAYOUT);
    leaper_set_rule(leaper, rule);
    return leaper;
}

void leaper_destroy(Leaper *leaper) {
    interner_free(&leaper->near_futures);
    free(leaper->pins);
    free(leaper);
}

size_t leaper_memory_bytes(const Leaper *leaper) {
    return sizeof *leaper + interner_memory_bytes(&leaper->near_futures);
}

void leaper_set_rule(Leaper *leaper, const Rule *rule) {
    circuit_compile(&leaper->circuit, rule);
}

static void check_limits(Leaper *leaper) {
    const LeapLimits *limits = &leaper->limits;
    meter_add(limits->meter, leaper->unmetered_effort);
    leaper->unmetered_effort = 0;
    leaper->is_full =
        forest_memory_bytes(leaper->forest) + leaper_memory_bytes(leaper) >= limits->max_bytes ||
        forest_is_crowded(leaper->forest) || interner_is_crowded(&leaper->near_futures);
    leaper->is_halted =
        leaper->is_full || limits->meter->is_spent || limits->meter->effort >= limits->until_effort;
}

// Only finished work counts, so a leap never halts on its way back to where it was.
static inline void count_effort(Leaper *leaper, int effort) {
    leaper->unmetered_effort += effort;
    if (leaper->unmetered_effort >= CHECK_EFFORT)
        check_limits(leaper);
}

static void pin(Leaper *leaper, const NodeId *nodes, size_t count) {
    leaper->pins = memory_reserve(leaper->pins, &leaper->pin_capacity, leaper->pin_count + count,
                                  sizeof *nodes);
    memcpy(&leaper->pins[leaper->pin_count], nodes, count * sizeof *nodes);
    leaper->pin_count += count;
}

static void add_layer(const Forest *forest, Patch *patch, Quarters leaves, int layer) {
    for (int i = 0; i < QUARTER_COUNT; i++)
        patch->layers[patch->layer_count][i] = forest_layer(forest, leaves[i], layer);
    patch->layer_count++;
}

static NodeId leap_patch(Leaper *leaper, NodeId node) {
    Forest *forest = leaper->forest;
    Quarters leaves = forest_quarters(forest, node);
    Patch patch;
    patch.layer_count = 0;
    patch.generations = 1 << number_min(leaper->stride, PATCH_LEVEL - 2);
    add_layer(forest, &patch, leaves, 0);
    for (int layer = 1; node & NODE_MIXED && layer < LEAF_LAYERS; layer++)
        add_layer(forest, &patch, leaves, layer);

    Leaf middle;
    leaper->kernel(&leaper->circuit, &patch, middle.layers);
    count_effort(leaper, patch.layer_count * PATCH_EFFORTS[leaper->circuit.kind]);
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

static NodeId find_far_future(Leaper *leaper, NodeId node, int level);
static NodeId find_near_future(Leaper *leaper, NodeId node, int level);

// Returns false, with the work so far pinned, if the leap halts.
INTERNER_INLINE bool advance_all(Leaper *leaper, const NodeId *nodes, int count, int level,
                                 bool is_far, NodeId *futures) {
    for (int i = 0; i < count; i++) {
        NodeId future = is_far ? forest_branch(leaper->forest, nodes[i])->future : NODE_UNKNOWN;
        if (future == NODE_UNKNOWN) {
            future = (is_far ? find_far_future : find_near_future)(leaper, node_untinted(nodes[i]),
                                                                   level);
            if (future == NODE_UNKNOWN) {
                pin(leaper, nodes, (size_t)count);
                pin(leaper, futures, (size_t)i);
                return false;
            }
        }
        futures[i] = node_tinted(future, nodes[i]);
    }
    return true;
}

// From the nine parts on.
INTERNER_INLINE NodeId finish_leap(Leaper *leaper, const NodeId parts[NINE], int level,
                                   bool is_far) {
    NodeId four[QUARTER_COUNT];
    NodeId futures[QUARTER_COUNT];
    join_in_four(leaper->forest, parts, four);
    if (!advance_all(leaper, four, QUARTER_COUNT, level - 1, is_far, futures))
        return NODE_UNKNOWN;
    Search search = forest_begin_join(
        leaper->forest, (Quarters){futures[NW], futures[NE], futures[SW], futures[SE]});
    count_effort(leaper, BRANCH_EFFORT);
    return forest_finish_join(leaper->forest, &search);
}

static NodeId find_far_future(Leaper *leaper, NodeId node, int level) {
    if (leaper->is_halted)
        return NODE_UNKNOWN;
    NodeId future;
    if (level == PATCH_LEVEL) {
        future = leap_patch(leaper, node);
    } else {
        NodeId nine[NINE];
        NodeId parts[NINE];
        Quarters quarters[NINE];
        cut_in_nine(leaper->forest, node, quarters);
        memcpy(nine, forest_branch(leaper->forest, node)->quarters, sizeof(Quarters));
        join_all(leaper->forest, &quarters[NORTH], NINE - NORTH, &nine[NORTH]);
        if (!advance_all(leaper, nine, NINE, level - 1, true, parts))
            return NODE_UNKNOWN;
        future = finish_leap(leaper, parts, level, true);
        if (future == NODE_UNKNOWN)
            pin(leaper, nine, NINE);
    }
    return forest_branch(leaper->forest, node)->future = future;
}

static NodeId find_near_future(Leaper *leaper, NodeId node, int level) {
    NearFuture near = {node, leaper->stride, NODE_EMPTY};
    const NearFuture *known =
        node ? interner_find(&leaper->near_futures, NEAR_LAYOUT, &near) : &near;
    if (known || leaper->is_halted)
        return known ? known->future : NODE_UNKNOWN;
    if (level == PATCH_LEVEL) {
        near.future = leap_patch(leaper, node);
    } else {
        NodeId parts[NINE];
        Quarters quarters[NINE];
        cut_in_nine(leaper->forest, node, quarters);
        for (int i = 0; i < NINE; i++)
            parts[i] = forest_middle(leaper->forest, quarters[i]);
        near.future = finish_leap(leaper, parts, level, leaper->stride == level - 3);
    }
    if (near.future != NODE_UNKNOWN)
        interner_add(&leaper->near_futures, NEAR_LAYOUT, &near);
    return near.future;
}

NodeId leaper_leap(Leaper *leaper, NodeId node, int level, int stride, LeapLimits limits) {
    leaper->stride = stride;
    leaper->limits = limits;
    leaper->is_halted = leaper->is_full = false;
    leaper->pin_count = 0;
    NodeId future = NODE_UNKNOWN;
    advance_all(leaper, &node, 1, level, stride == level - 2, &future);
    meter_add(limits.meter, leaper->unmetered_effort);
    leaper->unmetered_effort = 0;
    return future;
}

bool leaper_is_full(const Leaper *leaper) {
    return leaper->is_full;
}

void leaper_mark(const Leaper *leaper, Collector *collector) {
    for (size_t i = 0; i < leaper->pin_count; i++)
        collector_mark(collector, leaper->pins[i]);
}

void leaper_forward(Leaper *leaper, const Collector *collector) {
    for (size_t i = 0; i < leaper->pin_count; i++)
        leaper->pins[i] = collector_forward(collector, leaper->pins[i]);

    Interner *futures = &leaper->near_futures;
    uint32_t kept = 1;
    for (uint32_t index = 1; index < futures->count; index++) {
        NearFuture near = *(const NearFuture *)interner_record(futures, NEAR_LAYOUT, index);
        near.node = collector_forward(collector, near.node);
        near.future = collector_forward(collector, near.future);
        if (near.node != NODE_UNKNOWN && near.future != NODE_UNKNOWN)
            *(NearFuture *)interner_record(futures, NEAR_LAYOUT, kept++) = near;
    }
    interner_rebuild(futures, kept);
}

void leaper_forget(Leaper *leaper) {
    leaper->pin_count = 0;
    interner_rebuild(&leaper->near_futures, 1);
}
