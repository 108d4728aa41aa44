// A binary heap.
#include "system/heap.h"

#include "base/memory.h"

#include <stdlib.h>

void heap_free(Heap *heap) {
    free(heap->items);
    *heap = (Heap){0};
}

static void set_place(Heap *heap, HeapItem *item, size_t place) {
    heap->items[place] = item;
    item->place = place;
}

// Moves the item up or down from that place, which is vacant, to where it belongs.
static void settle(Heap *heap, HeapItem *item, size_t place) {
    for (; place > 1 && item->key < heap->items[place / 2]->key; place /= 2)
        set_place(heap, heap->items[place / 2], place);
    for (size_t child; (child = 2 * place) <= heap->count; place = child) {
        child += child < heap->count && heap->items[child + 1]->key < heap->items[child]->key;
        if (item->key <= heap->items[child]->key)
            break;
        set_place(heap, heap->items[child], place);
    }
    set_place(heap, item, place);
}

void heap_put(Heap *heap, HeapItem *item, int64_t key) {
    item->key = key;
    if (!item->place) {
        item->place = ++heap->count;
        heap->items =
            memory_reserve(heap->items, &heap->capacity, heap->count + 1, sizeof(HeapItem *));
    }
    settle(heap, item, item->place);
}

void heap_remove(Heap *heap, HeapItem *item) {
    if (!item->place)
        return;
    HeapItem *last = heap->items[heap->count--];
    if (last != item)
        settle(heap, last, item->place);
    item->place = 0;
}

HeapItem *heap_first(const Heap *heap) {
    return heap->count ? heap->items[1] : NULL;
}

int64_t heap_least_key(const Heap *heap) {
    return heap->count ? heap->items[1]->key : INT64_MAX;
}
