// An interner's memory. A search waits mostly on it, so what is large lies in huge pages.
#include "cells/tree/interner.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/random.h"

#include <assert.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE_BYTES = 2 << 20,
    LEAST_SLOTS = 16,
    PREFETCH_DISTANCE = 16,
    SPIN_LIMIT = 1000, // after which the thread that is waited for may need this core
};

static bool is_mapped(size_t bytes) {
    return bytes >= HUGE_PAGE_BYTES;
}

// Zeroed.
static void *allocate(size_t bytes) {
    if (!is_mapped(bytes))
        return memory_alloc(bytes);
    void *block = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memory_check(block == MAP_FAILED ? NULL : block);
    madvise(block, bytes, MADV_HUGEPAGE);
    return block;
}

static void release(void *block, size_t bytes) {
    if (is_mapped(bytes))
        munmap(block, bytes);
    else
        free(block);
}

static void *resize(void *block, size_t bytes, size_t new_bytes) {
    if (is_mapped(bytes) && is_mapped(new_bytes)) {
        block = mremap(block, bytes, new_bytes, MREMAP_MAYMOVE);
        return memory_check(block == MAP_FAILED ? NULL : block);
    }
    void *moved = memcpy(allocate(new_bytes), block, bytes < new_bytes ? bytes : new_bytes);
    release(block, bytes);
    return moved;
}

// The system lines a mapping up with huge pages only if it is a whole number of them.
static size_t record_bytes(const Interner *interner, uint32_t capacity) {
    size_t bytes = capacity * interner->layout.record_size;
    return is_mapped(bytes) ? bytes + -bytes % HUGE_PAGE_BYTES : bytes;
}

static size_t slot_bytes(const Interner *interner) {
    return interner->slots ? ((size_t)interner->slot_mask + 1) * sizeof *interner->slots : 0;
}

void interner_init(Interner *interner, Layout layout) {
    *interner = (Interner){.capacity = 1, .layout = layout};
    interner->records = allocate(record_bytes(interner, interner->capacity));
    // Users choose the keys. Randomised addresses keep them from choosing collisions.
    interner->seeds[0] = random_mix((uintptr_t)interner->records);
    interner->seeds[1] = random_mix(interner->seeds[0] ^ (uintptr_t)&layout);
    interner_rebuild(interner, 1);
}

void interner_freeze(Interner *interner) {
    release(interner->slots, slot_bytes(interner));
    interner->slots = NULL;
}

void interner_free(Interner *interner) {
    interner_freeze(interner);
    release(interner->records, record_bytes(interner, interner->capacity));
}

// Room that no record has reached is not yet memory.
size_t interner_memory_bytes(const Interner *interner) {
    return interner_count(interner) * interner->layout.record_size + slot_bytes(interner);
}

bool interner_is_crowded(const Interner *interner) {
    return interner_count(interner) > INTERNER_MAX_RECORDS - INTERNER_MAX_RECORDS / 8;
}

static void fill_slots(Interner *interner) {
    uint64_t hashes[PREFETCH_DISTANCE] = {0};
    for (uint32_t ahead = 1; ahead < interner->count + PREFETCH_DISTANCE; ahead++) {
        uint64_t *hash = &hashes[ahead % PREFETCH_DISTANCE];
        if (ahead > PREFETCH_DISTANCE) {
            uint32_t at = interner_home(interner, *hash);
            while (interner->slots[at])
                at = (at + 1) & interner->slot_mask;
            interner->slots[at] =
                (ahead - PREFETCH_DISTANCE) << INTERNER_TAG_BITS | (*hash & INTERNER_TAG_MASK);
        }
        if (ahead < interner->count) {
            *hash = interner_hash(interner, interner->layout,
                                  interner_record(interner, interner->layout, ahead));
            interner_prefetch(interner, *hash);
        }
    }
}

static void rebuild(Interner *interner, uint32_t count, uint32_t room) {
    assert(!interner->is_shared);
    // Whoever adds records stops when the interner is crowded.
    memory_check(count + room < INTERNER_MAX_RECORDS ? interner : NULL);
    interner_freeze(interner);
    // An emptier table is no faster: it has shorter searches, but misses the cache more.
    uint32_t slots = LEAST_SLOTS;
    while (slots / 4 * 3 <= count + room)
        slots *= 2;
    uint32_t capacity = (uint32_t)number_min(slots / 4 * 3, INTERNER_MAX_RECORDS);
    interner->records = resize(interner->records, record_bytes(interner, interner->capacity),
                               record_bytes(interner, capacity));
    interner->count = count;
    interner->capacity = capacity;
    interner->slot_mask = slots - 1;
    interner->slots = allocate(slots * sizeof *interner->slots);
    fill_slots(interner);
}

void interner_rebuild(Interner *interner, uint32_t count) {
    rebuild(interner, count, 0);
}

void interner_grow(Interner *interner) {
    rebuild(interner, interner->count, 0);
}

void interner_share(Interner *interner, uint32_t room) {
    if (interner_room(interner) <= room)
        rebuild(interner, interner->count, room);
    interner->is_shared = true;
}

void interner_unshare(Interner *interner) {
    interner->is_shared = false;
}

uint32_t interner_await(const uint32_t *slot) {
    for (int spins = 0;; spins++) {
        uint32_t value = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
        if (value != INTERNER_CLAIMED)
            return value;
        if (spins > SPIN_LIMIT)
            sched_yield();
    }
}
