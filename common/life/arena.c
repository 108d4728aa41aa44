// Memory for tiles, in slabs that are aligned to their size, so that a tile's address finds its
// slab.
#include "life/arena.h"

#include "base/memory.h"

#include <assert.h>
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
    SLAB_TILES = SLAB_BYTES / (sizeof(Tile) + sizeof(uint16_t)) - 1,
};

typedef struct Slab Slab;
struct Slab {
    Slab *previous, *next;
    size_t taken;
    size_t spare_count;
    uint16_t spares[SLAB_TILES]; // tiles that came back; those past taken + spare_count are new
    _Alignas(2 * CACHE_LINE) Tile tiles[SLAB_TILES];
};

_Static_assert(sizeof(Slab) <= SLAB_BYTES, "a slab fits in a huge page");

static void open_slab(Arena *arena, Slab *slab) {
    slab->previous = NULL;
    slab->next = arena->open;
    if (slab->next)
        slab->next->previous = slab;
    arena->open = slab;
}

static void close_slab(Arena *arena, Slab *slab) {
    *(slab->previous ? &slab->previous->next : &arena->open) = slab->next;
    if (slab->next)
        slab->next->previous = slab->previous;
}

static void add_slab(Arena *arena) {
    char *mapped = mmap(NULL, (size_t)2 * SLAB_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memory_check(mapped == MAP_FAILED ? NULL : mapped);
    size_t before = -(uintptr_t)mapped % SLAB_BYTES;
    if (before)
        munmap(mapped, before);
    munmap(mapped + before + SLAB_BYTES, SLAB_BYTES - before);
#ifdef MADV_HUGEPAGE
    // A small world touches a few pages of its first slab, and should not pay for the rest.
    if (arena->slab_count > 0)
        madvise(mapped + before, SLAB_BYTES, MADV_HUGEPAGE);
#endif
    arena->slab_count++;
    open_slab(arena, (void *)(mapped + before));
}

static void remove_slab(Arena *arena, Slab *slab) {
    close_slab(arena, slab);
    arena->slab_count--;
    ASAN_UNPOISON_MEMORY_REGION(slab->tiles, slab->spare_count * sizeof(Tile));
    munmap(slab, SLAB_BYTES);
}

Tile *arena_take(Arena *arena) {
    if (!arena->open)
        add_slab(arena);
    Slab *slab = arena->open;
    Tile *tile = &slab->tiles[slab->spare_count ? slab->spares[--slab->spare_count] : slab->taken];
    if (++slab->taken == SLAB_TILES)
        close_slab(arena, slab);
    ASAN_UNPOISON_MEMORY_REGION(tile, sizeof *tile);
    memset(tile, 0, offsetof(Tile, alive));
    return tile;
}

void arena_give(Arena *arena, Tile *tile) {
    Slab *slab = (void *)((char *)tile - (uintptr_t)tile % SLAB_BYTES);
    if (slab->taken-- == SLAB_TILES)
        open_slab(arena, slab);
    slab->spares[slab->spare_count++] = (uint16_t)(tile - slab->tiles);
    ASAN_POISON_MEMORY_REGION(tile, sizeof *tile);
    // The last slab with room stays, or one tile coming and going would map it again and again.
    if (slab->taken == 0 && (slab->previous || slab->next))
        remove_slab(arena, slab);
}

void arena_free(Arena *arena) {
    while (arena->open)
        remove_slab(arena, arena->open);
    assert(arena->slab_count == 0);
}
