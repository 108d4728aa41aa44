// A priority queue of items that know their place in it, so that any can be moved or removed.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Starts as {0}, and is in one heap at most.
typedef struct HeapItem {
    int64_t key;
    size_t place; // from 1; 0 in none
} HeapItem;

// Starts as {0}. The items remain the caller's.
typedef struct Heap {
    HeapItem **items;
    size_t count, capacity;
} Heap;

void heap_free(Heap *heap);

// Adds the item, or changes its key.
void heap_put(Heap *heap, HeapItem *item, int64_t key);
// Does nothing if the item is in no heap.
void heap_remove(Heap *heap, HeapItem *item);

// The item with the least key, or NULL.
HeapItem *heap_first(const Heap *heap);
// INT64_MAX if it is empty.
int64_t heap_least_key(const Heap *heap);
