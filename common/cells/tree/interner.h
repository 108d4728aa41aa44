// An interner: numbered records of one size, of which no two begin with the same key.
//
// Records lie in the order of their coming, so those that were made together share cache lines.
// They are found through an open-addressed table, whose slots hold a record's number and a few bits
// of its hash. Record 0 is all zeros, and is never found. Adding a record may move them all.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// With a constant layout, the loops over a key fold away.
#define INTERNER_INLINE static inline __attribute__((always_inline))

enum {
    INTERNER_INDEX_BITS = 26,
    INTERNER_MAX_RECORDS = 1 << INTERNER_INDEX_BITS,
    INTERNER_TAG_BITS = 32 - INTERNER_INDEX_BITS,
    INTERNER_TAG_MASK = (1 << INTERNER_TAG_BITS) - 1,
};

// A key is a multiple of 8 bytes, with no padding.
typedef struct Layout {
    size_t key_size, record_size;
} Layout;

// The struct is open because searching is inlined.
typedef struct Interner {
    char *records;
    uint32_t *slots;
    uint32_t slot_mask;
    uint32_t count, capacity; // of records, with record 0
    uint64_t seeds[2];
    Layout layout;
} Interner;

void interner_init(Interner *interner, Layout layout);
void interner_free(Interner *interner);
size_t interner_memory_bytes(const Interner *interner);
// Whether it is near the most records that it can number.
bool interner_is_crowded(const Interner *interner);

// Keeps the first `count` records, which the caller may have rewritten.
void interner_rebuild(Interner *interner, uint32_t count);
// Gives back the table. From then on records can only be read by their numbers.
void interner_freeze(Interner *interner);
// For interner_intern().
void interner_grow(Interner *interner);

INTERNER_INLINE void *interner_record(const Interner *interner, Layout layout, uint32_t index) {
    return interner->records + index * layout.record_size;
}

INTERNER_INLINE uint64_t interner_hash(const Interner *interner, Layout layout, const void *key) {
    uint64_t hash = interner->seeds[0];
#pragma GCC unroll 10
    for (size_t at = 0; at < layout.key_size; at += 16) {
        uint64_t words[2] = {0};
        memcpy(&words[0], (const char *)key + at, 8);
        if (at + 8 < layout.key_size)
            memcpy(&words[1], (const char *)key + at + 8, 8);
        __uint128_t product = (__uint128_t)(words[0] ^ hash) * (words[1] ^ interner->seeds[1]);
        hash = (uint64_t)product ^ (uint64_t)(product >> 64);
    }
    return hash * 0x9E3779B97F4A7C15 >> 26;
}

INTERNER_INLINE uint32_t interner_home(const Interner *interner, uint64_t hash) {
    return (uint32_t)(hash >> INTERNER_TAG_BITS) & interner->slot_mask;
}

INTERNER_INLINE void interner_prefetch(const Interner *interner, uint64_t hash) {
    __builtin_prefetch(&interner->slots[interner_home(interner, hash)]);
}

// The slot that holds the key, or the free one where it would go.
INTERNER_INLINE uint32_t *interner_probe(const Interner *interner, Layout layout, const void *key,
                                         uint64_t hash) {
    for (uint32_t at = interner_home(interner, hash);; at = (at + 1) & interner->slot_mask) {
        uint32_t slot = interner->slots[at];
        if (!slot || (((slot ^ hash) & INTERNER_TAG_MASK) == 0 &&
                      memcmp(interner_record(interner, layout, slot >> INTERNER_TAG_BITS), key,
                             layout.key_size) == 0))
            return &interner->slots[at];
    }
}

// Returns the number of the record with this one's key, having added it if there was none.
INTERNER_INLINE uint32_t interner_intern(Interner *interner, Layout layout, const void *record,
                                         uint64_t hash) {
    uint32_t *slot = interner_probe(interner, layout, record, hash);
    if (*slot)
        return *slot >> INTERNER_TAG_BITS;
    uint32_t index = interner->count++;
    *slot = index << INTERNER_TAG_BITS | (hash & INTERNER_TAG_MASK);
    memcpy(interner_record(interner, layout, index), record, layout.record_size);
    if (interner->count == interner->capacity)
        interner_grow(interner);
    return index;
}

INTERNER_INLINE uint32_t interner_add(Interner *interner, Layout layout, const void *record) {
    return interner_intern(interner, layout, record, interner_hash(interner, layout, record));
}

// The record with this key, or NULL.
INTERNER_INLINE const void *interner_find(const Interner *interner, Layout layout,
                                          const void *key) {
    uint32_t slot = *interner_probe(interner, layout, key, interner_hash(interner, layout, key));
    return slot ? interner_record(interner, layout, slot >> INTERNER_TAG_BITS) : NULL;
}
