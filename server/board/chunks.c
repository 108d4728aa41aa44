// Finding a world's chunks, and cutting cells out of them.
#include "board/chunks.h"

#include "base/memory.h"

#include <stdlib.h>

void chunk_list_add(ChunkList *list, Point position) {
    list->positions =
        memory_reserve(list->positions, &list->capacity, list->count + 1, sizeof(Point));
    list->positions[list->count++] = position;
}

typedef struct Search {
    ChunkList *list;
    size_t limit;
} Search;

static bool add_found(void *context, Point position, uint64_t stamp) {
    (void)stamp;
    Search *search = context;
    chunk_list_add(search->list, position);
    return search->list->count <= search->limit;
}

bool chunk_list_find(ChunkList *list, World *world, Rect area, size_t limit) {
    world_visit_chunks(world, 0, rect_coarsen(area, CHUNK_SHIFT), add_found,
                       &(Search){list, limit});
    return list->count <= limit;
}

void chunk_list_find_all(ChunkList *list, World *world) {
    world_visit_chunks_quickly(world, rect_coarsen(RECT_EVERYWHERE, CHUNK_SHIFT), add_found,
                               &(Search){list, SIZE_MAX});
}

static int compare_positions(const void *left, const void *right) {
    const Point *a = left;
    const Point *b = right;
    return a->y != b->y ? number_compare(a->y, b->y) : number_compare(a->x, b->x);
}

void chunk_list_merge(ChunkList *list) {
    if (list->count < 2)
        return;
    qsort(list->positions, list->count, sizeof(Point), compare_positions);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++)
        if (compare_positions(&list->positions[i], &list->positions[kept - 1]) != 0)
            list->positions[kept++] = list->positions[i];
    list->count = kept;
}

void chunk_list_free(ChunkList *list) {
    free(list->positions);
    *list = (ChunkList){0};
}

void chunk_keep(Chunk *chunk, const Bitmap *mask) {
    for (int y = 0; y < CHUNK_SIDE; y++)
        chunk->alive.rows[y] &= mask->rows[y];
    for (int bit = 0; chunk->mixed && bit < COLOR_BITS; bit++)
        for (int y = 0; y < CHUNK_SIDE; y++)
            chunk->planes[bit].rows[y] &= mask->rows[y];
    chunk_simplify(chunk);
}

void chunk_cut(World *world, Point position, Rect area, Chunk *chunk) {
    Bitmap inside;
    bitmap_from_rect(&inside, position, area);
    world_read_chunk(world, 0, position, chunk);
    chunk_keep(chunk, &inside);
}
