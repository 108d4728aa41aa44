// Disjoint sets of small numbers. A set is known by its least member, its root.
#pragma once

#include "base/memory.h"

#include <stdint.h>

// The parents of `count` members, each in a set of its own. Release them with free().
static inline uint32_t *union_find_create(size_t count) {
    uint32_t *parents = memory_alloc(count * sizeof *parents);
    for (size_t i = 0; i < count; i++)
        parents[i] = (uint32_t)i;
    return parents;
}

static inline uint32_t union_find_root(uint32_t *parents, uint32_t member) {
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

// Returns the root of the joined set.
static inline uint32_t union_find_join(uint32_t *parents, uint32_t a, uint32_t b) {
    a = union_find_root(parents, a);
    b = union_find_root(parents, b);
    return parents[a] = parents[b] = a < b ? a : b;
}
