// Collects a forest's garbage. Marked records slide down in their order, so a node's new number is
// the count of the marks before its own.
#include "cells/tree/collector.h"

#include "base/memory.h"

#include <stdlib.h>

// For 32 records.
typedef struct Marks {
    uint32_t bits;
    uint32_t before;
} Marks;

struct Collector {
    Forest *forest;
    bool keeps_futures;
    size_t marked_bytes;
    Marks *marks[KIND_COUNT];
};

static size_t count_words(const Interner *nodes) {
    return nodes->count / 32 + 1;
}

Collector *collector_create(Forest *forest, bool keeps_futures) {
    Collector *collector = memory_alloc(sizeof *collector);
    *collector = (Collector){.forest = forest, .keeps_futures = keeps_futures};
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        collector->marks[kind] = memory_alloc(count_words(&forest->nodes[kind]) * sizeof(Marks));
        collector->marks[kind][0].bits = 1;
    }
    return collector;
}

void collector_destroy(Collector *collector) {
    for (int kind = 0; kind < KIND_COUNT; kind++)
        free(collector->marks[kind]);
    free(collector);
}

static Marks *marks_of(const Collector *collector, NodeId node) {
    return &collector->marks[node_kind(node)][node_index(node) / 32];
}

static uint32_t bit_of(NodeId node) {
    return UINT32_C(1) << node_index(node) % 32;
}

void collector_mark(Collector *collector, NodeId node) {
    Marks *marks = marks_of(collector, node);
    if (marks->bits & bit_of(node))
        return;
    marks->bits |= bit_of(node);
    collector->marked_bytes += collector->forest->nodes[node_kind(node)].layout.record_size;
    if (node & NODE_LEAF)
        return;
    const Branch *branch = forest_branch(collector->forest, node);
    for (int i = 0; i < QUARTER_COUNT; i++)
        collector_mark(collector, branch->quarters[i]);
    if (collector->keeps_futures)
        collector_mark(collector, branch->future);
}

// By the branch's number. A branch is younger than its quarters, so one pass finds them all.
static uint8_t *find_levels(const Forest *forest) {
    uint32_t count = forest->nodes[KIND_BRANCH].count;
    uint8_t *levels = memory_alloc(count);
    for (uint32_t index = 1; index < count; index++) {
        NodeId youngest = 0;
        for (int i = 0; i < QUARTER_COUNT; i++) {
            NodeId quarter = forest_branch(forest, index << NODE_INDEX_SHIFT)->quarters[i];
            youngest = quarter > youngest ? quarter : youngest;
        }
        levels[index] = 1 + (youngest & NODE_LEAF ? LEAF_LEVEL : levels[node_index(youngest)]);
    }
    return levels;
}

void collector_mark_largest(Collector *collector, size_t max_bytes) {
    if (collector->marked_bytes >= max_bytes)
        return;
    size_t count = collector->forest->nodes[KIND_BRANCH].count;
    uint8_t *levels = find_levels(collector->forest);
    uint8_t highest = 0;
    for (size_t index = 0; index < count; index++)
        highest = levels[index] > highest ? levels[index] : highest;
    for (int level = highest; level > LEAF_LEVEL; level--) {
        const uint8_t *at = levels + count;
        while (collector->marked_bytes < max_bytes &&
               (at = memrchr(levels, level, (size_t)(at - levels))))
            collector_mark(collector, (NodeId)(at - levels) << NODE_INDEX_SHIFT);
    }
    free(levels);
}

NodeId collector_forward(const Collector *collector, NodeId node) {
    const Marks *marks = marks_of(collector, node);
    if (!(marks->bits & bit_of(node)))
        return NODE_UNKNOWN;
    uint32_t index = marks->before + (uint32_t)__builtin_popcount(marks->bits & (bit_of(node) - 1));
    return index << NODE_INDEX_SHIFT | node % (1 << NODE_INDEX_SHIFT);
}

// Returns how many records stay.
static uint32_t slide(Interner *nodes, Marks *marks) {
    uint32_t kept = 0;
    for (uint32_t word = 0; word < count_words(nodes); word++) {
        marks[word].before = kept;
        for (uint32_t bits = marks[word].bits; bits; bits &= bits - 1)
            memmove(interner_record(nodes, nodes->layout, kept++),
                    interner_record(nodes, nodes->layout, word * 32 + __builtin_ctz(bits)),
                    nodes->layout.record_size);
    }
    return kept;
}

void collector_sweep(Collector *collector) {
    Forest *forest = collector->forest;
    uint32_t kept[KIND_COUNT];
    for (int kind = 0; kind < KIND_COUNT; kind++)
        kept[kind] = slide(&forest->nodes[kind], collector->marks[kind]);
    for (uint32_t index = 1; index < kept[KIND_BRANCH]; index++) {
        Branch *branch = forest_branch(forest, index << NODE_INDEX_SHIFT);
        for (int i = 0; i < QUARTER_COUNT; i++)
            branch->quarters[i] = collector_forward(collector, branch->quarters[i]);
        branch->future =
            collector->keeps_futures ? collector_forward(collector, branch->future) : NODE_UNKNOWN;
    }
    for (int kind = 0; kind < KIND_COUNT; kind++)
        interner_rebuild(&forest->nodes[kind], kept[kind]);
}

NodeId collector_keep_only(Forest *forest, NodeId node) {
    Collector *collector = collector_create(forest, false);
    collector_mark(collector, node);
    collector_sweep(collector);
    node = collector_forward(collector, node);
    collector_destroy(collector);
    return node;
}
