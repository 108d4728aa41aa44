// Allocation that does not fail.
//
// Whatever input can make large is checked against a named limit before it is allocated. Running
// out of memory all the same ends the process, which loses nothing that was acked. Release with
// free().
#pragma once

#include <stddef.h>

#define ARRAY_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

// Zeroed.
void *memory_alloc(size_t size) __attribute__((malloc, returns_nonnull));
void *memory_resize(void *block, size_t size) __attribute__((returns_nonnull));

// A copy with a zero byte after it, so that text comes out as a string.
void *memory_copy(const void *bytes, size_t size) __attribute__((malloc, returns_nonnull));

// Returns the array `items` with room for `needed` items, and updates *capacity.
void *memory_reserve(void *items, size_t *capacity, size_t needed, size_t item_size);

// For other allocators: returns `block`, or ends the process if it is NULL.
void *memory_check(void *block) __attribute__((returns_nonnull));

// Starts to bring the bytes into the cache. It never faults, wherever they are.
static inline void memory_prefetch(const void *bytes, size_t size) {
    for (size_t offset = 0; offset < size; offset += 64)
        __builtin_prefetch((const char *)bytes + offset);
}
