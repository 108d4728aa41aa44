// Allocation that does not fail.
#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *memory_check(void *block) {
    if (!block) {
        fputs("lifeboard: out of memory\n", stderr);
        abort();
    }
    return block;
}

void *memory_alloc(size_t size) {
    return memory_check(calloc(1, size ? size : 1));
}

void *memory_resize(void *block, size_t size) {
    return memory_check(realloc(block, size ? size : 1));
}

void *memory_copy(const void *bytes, size_t size) {
    char *copy = memory_check(malloc(size + 1));
    if (size)
        memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}

void *memory_reserve(void *items, size_t *capacity, size_t needed, size_t item_size) {
    if (needed <= *capacity)
        return items;
    size_t doubled = *capacity < 4 ? 8 : *capacity * 2;
    *capacity = needed > doubled ? needed : doubled;
    return memory_check(reallocarray(items, *capacity, item_size));
}
