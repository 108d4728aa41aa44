// Memory for many items of one size. Slabs are aligned to their size, so an item finds its own.
#include "life/tiles/slabs.h"

#include "base/memory.h"

#include <assert.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#endif

enum {
    SLAB_BYTES = 2 << 20,
};

typedef struct Slab Slab;
struct Slab {
    Slab *previous, *next;
    size_t taken;
    struct Spare *spares; // items that came back; if there are none, those past `taken` are new
    _Alignas(128) char items[];
};

typedef struct Spare {
    struct Spare *next;
} Spare;

Slabs slabs_make(size_t item_size) {
    assert(item_size % sizeof(Spare) == 0);
    return (Slabs){.item_size = item_size};
}

static size_t slab_capacity(const Slabs *slabs) {
    return (SLAB_BYTES - sizeof(Slab)) / slabs->item_size;
}

static void open_slab(Slabs *slabs, Slab *slab) {
    slab->previous = NULL;
    slab->next = slabs->open;
    if (slab->next)
        slab->next->previous = slab;
    slabs->open = slab;
}

static void close_slab(Slabs *slabs, Slab *slab) {
    *(slab->previous ? &slab->previous->next : &slabs->open) = slab->next;
    if (slab->next)
        slab->next->previous = slab->previous;
}

static void add_slab(Slabs *slabs) {
    char *mapped = mmap(NULL, (size_t)2 * SLAB_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mapped = memory_check(mapped == MAP_FAILED ? NULL : mapped);
    size_t before = -(uintptr_t)mapped % SLAB_BYTES;
    if (before)
        munmap(mapped, before);
    munmap(mapped + before + SLAB_BYTES, SLAB_BYTES - before);
#ifdef MADV_HUGEPAGE
    // A small world touches a few pages of its first slab, and should not pay for the rest, even on
    // a system that gives huge pages unasked.
    madvise(mapped + before, SLAB_BYTES, slabs->slab_count ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
#endif
    slabs->slab_count++;
    open_slab(slabs, (void *)(mapped + before));
}

static void remove_slab(Slabs *slabs, Slab *slab) {
    close_slab(slabs, slab);
    slabs->slab_count--;
    ASAN_UNPOISON_MEMORY_REGION(slab, SLAB_BYTES);
    munmap(slab, SLAB_BYTES);
}

void *slabs_take(Slabs *slabs) {
    if (!slabs->open)
        add_slab(slabs);
    Slab *slab = slabs->open;
    void *item = &slab->items[slab->taken * slabs->item_size];
    if (slab->spares) {
        item = slab->spares;
        ASAN_UNPOISON_MEMORY_REGION(item, slabs->item_size);
        slab->spares = slab->spares->next;
    }
    if (++slab->taken == slab_capacity(slabs))
        close_slab(slabs, slab);
    slabs->item_count++;
    return item;
}

void slabs_give(Slabs *slabs, void *item) {
    if (!item)
        return;
    Slab *slab = (void *)((char *)item - (uintptr_t)item % SLAB_BYTES);
    if (slab->taken-- == slab_capacity(slabs))
        open_slab(slabs, slab);
    memcpy(item, &(Spare){slab->spares}, sizeof(Spare));
    slab->spares = item;
    slabs->item_count--;
    ASAN_POISON_MEMORY_REGION(item, slabs->item_size);
    // The last slab with room stays, or one item coming and going would map it again and again.
    if (slab->taken == 0 && (slab->previous || slab->next))
        remove_slab(slabs, slab);
}

void slabs_free(Slabs *slabs) {
    while (slabs->open)
        remove_slab(slabs, slabs->open);
    assert(slabs->slab_count == 0);
}
