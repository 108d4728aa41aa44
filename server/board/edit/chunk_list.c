// Lists of chunks' positions, and finding those of a world.
#include "board/edit/chunk_list.h"

#include "base/memory.h"

#include <stdlib.h>

void chunk_list_add(ChunkList *list, Point position) {
    list->positions =
        memory_reserve(list->positions, &list->capacity, list->count + 1, sizeof(Point));
    list->positions[list->count++] = position;
}

typedef struct ChunkSearch {
    ChunkList *list;
    size_t limit;
} ChunkSearch;

static bool add_found(void *context, Point position, uint64_t stamp) {
    (void)stamp;
    ChunkSearch *search = context;
    chunk_list_add(search->list, position);
    return search->list->count <= search->limit;
}

bool chunk_list_find(ChunkList *list, World *world, Rect area, size_t limit) {
    world_visit_chunks(world, 0, rect_coarsen(area, CHUNK_SHIFT), add_found,
                       &(ChunkSearch){list, limit});
    return list->count <= limit;
}

void chunk_list_find_all(ChunkList *list, World *world) {
    world_visit_chunks_quickly(world, rect_coarsen(RECT_EVERYWHERE, CHUNK_SHIFT), add_found,
                               &(ChunkSearch){list, SIZE_MAX});
}

void chunk_list_copy_cells(const ChunkList *list, World *from, World *to) {
    for (size_t i = 0; i < list->count; i++) {
        Chunk chunk;
        world_read_chunk(from, 0, list->positions[i], &chunk);
        world_write_chunk(to, list->positions[i], &chunk.alive, &chunk);
    }
}

static int compare_positions(const void *left, const void *right) {
    return point_compare(*(const Point *)left, *(const Point *)right);
}

void chunk_list_merge(ChunkList *list) {
    if (list->count < 2)
        return;
    qsort(list->positions, list->count, sizeof(Point), compare_positions);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++)
        if (!point_equal(list->positions[i], list->positions[kept - 1]))
            list->positions[kept++] = list->positions[i];
    list->count = kept;
}

void chunk_list_free(ChunkList *list) {
    free(list->positions);
    *list = (ChunkList){0};
}
