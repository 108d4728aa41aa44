// A hash table from small keys of one size to pointers: linear probing, at most half full.
#include "base/map.h"

#include "base/memory.h"
#include "base/random.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    SMALLEST_CAPACITY = 8
};

static uint64_t *key_at(const Map *map, size_t slot) {
    return map->keys + slot * map->key_words;
}

static uint64_t key_word(const void *key, size_t index) {
    uint64_t word;
    memcpy(&word, (const char *)key + index * sizeof word, sizeof word);
    return word;
}

static size_t home_slot(const Map *map, const void *key) {
    uint64_t hash = map->seed;
    for (size_t i = 0; i < map->key_words; i++)
        hash = random_mix(hash ^ key_word(key, i));
    return hash & (map->capacity - 1);
}

static bool slot_has_key(const Map *map, size_t slot, const void *key) {
    for (size_t i = 0; i < map->key_words; i++)
        if (key_at(map, slot)[i] != key_word(key, i))
            return false;
    return true;
}

// The slot that holds the key, or the free one where it would go.
static size_t find_slot(const Map *map, const void *key) {
    size_t slot = home_slot(map, key);
    while (map->values[slot] && !slot_has_key(map, slot, key))
        slot = (slot + 1) & (map->capacity - 1);
    return slot;
}

static void fill_slot(Map *map, size_t slot, const void *key, void *value) {
    memcpy(key_at(map, slot), key, map->key_words * sizeof(uint64_t));
    map->values[slot] = value;
}

static void resize(Map *map, size_t capacity) {
    Map old = *map;
    map->capacity = capacity;
    map->keys = memory_alloc(capacity * map->key_words * sizeof *map->keys);
    map->values = memory_alloc(capacity * sizeof *map->values);
    // Users choose the keys. The heap's randomised address keeps them from choosing collisions.
    map->seed = random_mix((uintptr_t)map->keys ^ capacity);
    for (size_t slot = 0; slot < old.capacity; slot++) {
        const uint64_t *key = key_at(&old, slot);
        if (old.values[slot])
            fill_slot(map, find_slot(map, key), key, old.values[slot]);
    }
    map_free(&old);
}

static void shrink_if_sparse(Map *map) {
    size_t capacity = map->capacity;
    while (capacity > SMALLEST_CAPACITY && map->count < capacity / 16)
        capacity /= 2;
    if (capacity < map->capacity)
        resize(map, capacity);
}

// Empties the slot, and moves back the entries that had to probe past it.
static void vacate(Map *map, size_t hole) {
    size_t mask = map->capacity - 1;
    for (size_t slot = (hole + 1) & mask; map->values[slot]; slot = (slot + 1) & mask) {
        size_t probes = (slot - home_slot(map, key_at(map, slot))) & mask;
        if (probes >= ((slot - hole) & mask)) {
            fill_slot(map, hole, key_at(map, slot), map->values[slot]);
            hole = slot;
        }
    }
    map->values[hole] = NULL;
    map->count--;
}

Map map_make(size_t key_size) {
    assert(key_size > 0 && key_size % sizeof(uint64_t) == 0);
    return (Map){.key_words = key_size / sizeof(uint64_t)};
}

void map_free(Map *map) {
    free(map->keys);
    free(map->values);
    *map = (Map){.key_words = map->key_words};
}

void map_free_with_values(Map *map) {
    for (size_t slot = 0; slot < map->capacity; slot++)
        free(map->values[slot]);
    map_free(map);
}

void *map_get(const Map *map, const void *key) {
    return map->count ? map->values[find_slot(map, key)] : NULL;
}

void map_put(Map *map, const void *key, void *value) {
    assert(value);
    if (map->count >= map->capacity / 2)
        resize(map, map->capacity ? map->capacity * 2 : SMALLEST_CAPACITY);
    size_t slot = find_slot(map, key);
    map->count += !map->values[slot];
    fill_slot(map, slot, key, value);
}

void *map_remove(Map *map, const void *key) {
    if (!map->count)
        return NULL;
    size_t slot = find_slot(map, key);
    void *value = map->values[slot];
    if (value) {
        vacate(map, slot);
        shrink_if_sparse(map);
    }
    return value;
}

void *map_next(const Map *map, size_t *at) {
    while (*at < map->capacity) {
        void *value = map->values[(*at)++];
        if (value)
            return value;
    }
    return NULL;
}

void map_remove_if(Map *map, bool (*drop)(void *value, void *context), void *context) {
    if (!map->count)
        return;
    // Entries never move back past a free slot, so a walk that starts at one meets each once.
    size_t start = 0;
    while (map->values[start])
        start++;
    for (size_t step = 1; step < map->capacity; step++) {
        size_t slot = (start + step) & (map->capacity - 1);
        while (map->values[slot] && drop(map->values[slot], context))
            vacate(map, slot);
    }
    shrink_if_sparse(map);
}
