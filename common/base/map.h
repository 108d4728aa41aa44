// A hash table from small keys of one size to pointers.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Keys are copied and compared as bytes, so they must have no padding. Values are never NULL and
// remain the caller's. The order of a walk differs from run to run.
typedef struct Map {
    size_t count;
    size_t key_words;
    size_t capacity;
    uint64_t seed;
    uint64_t *keys;
    void **values;
} Map;

// `key_size` is a multiple of 8. Nothing is allocated until the first map_put().
Map map_make(size_t key_size);
// Leaves the map empty and usable.
void map_free(Map *map);
// map_free(), after passing each value to free().
void map_free_with_values(Map *map);

void *map_get(const Map *map, const void *key);
// Adds the key, or replaces its value.
void map_put(Map *map, const void *key, void *value);
// Returns the value that the key had, or NULL.
void *map_remove(Map *map, const void *key);

// Walks the values: `for (size_t at = 0; (value = map_next(map, &at));)`. The map must not change.
void *map_next(const Map *map, size_t *at);

// Removes the entries for which `drop` returns true. It is asked once about each, and may free
// those that it drops.
void map_remove_if(Map *map, bool (*drop)(void *value, void *context), void *context);
