// A memo: what a walk over a tree has found for the nodes that it has met. It keeps the cost of a
// walk to the number of different squares, however often each occurs.
#pragma once

#include "cells/tree/forest.h"

typedef struct Memo {
    Interner entries;
} Memo;

// The key is any four numbers, of which not all are 0.
typedef struct MemoEntry {
    uint32_t key[QUARTER_COUNT];
    int64_t value;
} MemoEntry;

#define MEMO_LAYOUT ((Layout){sizeof(Quarters), sizeof(MemoEntry)})

static inline Memo memo_make(void) {
    Memo memo;
    interner_init(&memo.entries, MEMO_LAYOUT);
    return memo;
}

static inline void memo_free(Memo *memo) {
    interner_free(&memo->entries);
}

static inline size_t memo_memory_bytes(const Memo *memo) {
    return interner_memory_bytes(&memo->entries);
}

// NULL if it is not known. The pointer lasts until the next memo_put().
static inline const int64_t *memo_get(const Memo *memo, Quarters key) {
    const MemoEntry *entry = interner_find(&memo->entries, MEMO_LAYOUT, &key);
    return entry ? &entry->value : NULL;
}

// Returns the value. A memo that has run out of numbers starts afresh.
static inline int64_t memo_put(Memo *memo, Quarters key, int64_t value) {
    if (interner_is_crowded(&memo->entries))
        interner_rebuild(&memo->entries, 1);
    interner_add(&memo->entries, MEMO_LAYOUT,
                 &(MemoEntry){{key[0], key[1], key[2], key[3]}, value});
    return value;
}
