// An interner: numbered records of one size, of which no two begin with the same key.
//
// Records lie in the order of their coming, so those that were made together share cache lines.
// They are found through an open-addressed table, whose slots hold a record's number and a few bits
// of its hash. Record 0 is all zeros, and is never found. Adding a record may move them all.
//
// While it is shared, several threads may search and add. One that adds first claims the free slot,
// and the others wait there for the moment that it takes to write the record.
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
    INTERNER_CLAIMED = 1, // in place of a slot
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
    uint32_t capacity;
    uint64_t seeds[2];
    Layout layout;
    bool is_shared;
    // Every search reads the fields above, so this one has a cache line to itself.
    char before_count[64];
    uint32_t count; // of records, with record 0
    char after_count[64];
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
// Until it is unshared it cannot grow, so it first makes room for so many more records.
void interner_share(Interner *interner, uint32_t room);
void interner_unshare(Interner *interner);

// For the functions below.
void interner_grow(Interner *interner);
uint32_t interner_await(const uint32_t *slot);

static inline uint32_t interner_count(const Interner *interner) {
    return __atomic_load_n(&interner->count, __ATOMIC_RELAXED);
}

// For more records, before it has to grow.
static inline uint32_t interner_room(const Interner *interner) {
    return interner->capacity - interner_count(interner);
}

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

// Returns the number of the record with the key. If there is none it returns 0, and moves *at on to
// the free slot where it would go.
INTERNER_INLINE uint32_t interner_probe(const Interner *interner, Layout layout, const void *key,
                                        uint64_t hash, uint32_t *at) {
    for (;; *at = (*at + 1) & interner->slot_mask) {
        uint32_t slot = __atomic_load_n(&interner->slots[*at], __ATOMIC_ACQUIRE);
        if (__builtin_expect(slot == INTERNER_CLAIMED, false))
            slot = interner_await(&interner->slots[*at]);
        uint32_t index = slot >> INTERNER_TAG_BITS;
        if (!slot || (((slot ^ hash) & INTERNER_TAG_MASK) == 0 &&
                      memcmp(interner_record(interner, layout, index), key, layout.key_size) == 0))
            return index;
    }
}

// Returns a number for the free slot's record, or 0 if another thread has just taken the slot.
INTERNER_INLINE uint32_t interner_claim(Interner *interner, uint32_t at) {
    if (!interner->is_shared)
        return interner->count++;
    if (!__sync_bool_compare_and_swap(&interner->slots[at], 0, INTERNER_CLAIMED))
        return 0;
    return __atomic_fetch_add(&interner->count, 1, __ATOMIC_RELAXED);
}

// Returns the number of the record with this one's key, having added it if there was none.
INTERNER_INLINE uint32_t interner_intern(Interner *interner, Layout layout, const void *record,
                                         uint64_t hash) {
    uint32_t at = interner_home(interner, hash);
    uint32_t index;
    do {
        index = interner_probe(interner, layout, record, hash, &at);
        if (index)
            return index;
    } while (!(index = interner_claim(interner, at)));

    memcpy(interner_record(interner, layout, index), record, layout.record_size);
    __atomic_store_n(&interner->slots[at], index << INTERNER_TAG_BITS | (hash & INTERNER_TAG_MASK),
                     __ATOMIC_RELEASE);
    if (index + 1 == interner->capacity)
        interner_grow(interner);
    return index;
}

INTERNER_INLINE uint32_t interner_add(Interner *interner, Layout layout, const void *record) {
    return interner_intern(interner, layout, record, interner_hash(interner, layout, record));
}

// The record with this key, or NULL.
INTERNER_INLINE const void *interner_find(const Interner *interner, Layout layout,
                                          const void *key) {
    uint64_t hash = interner_hash(interner, layout, key);
    uint32_t index =
        interner_probe(interner, layout, key, hash, &(uint32_t){interner_home(interner, hash)});
    return index ? interner_record(interner, layout, index) : NULL;
}
