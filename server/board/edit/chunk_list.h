// Lists of chunks' positions, and finding those of a world.
#pragma once

#include "life/world.h"

// Starts as {0}.
typedef struct ChunkList {
    Point *positions;
    size_t count, capacity;
} ChunkList;

void chunk_list_add(ChunkList *list, Point position);
// Adds the chunks that have live cells and meet the area, in no order. Gives up, and returns false,
// once the list is longer than `limit`.
bool chunk_list_find(ChunkList *list, World *world, Rect area, size_t limit);
// Adds every chunk that has live cells, and some that have none. It is quicker on a moving world.
void chunk_list_find_all(ChunkList *list, World *world);
// Adds the live cells of the listed chunks of one world to another.
void chunk_list_copy_cells(const ChunkList *list, World *from, World *to);
// Sorts the list, and leaves each position in it once.
void chunk_list_merge(ChunkList *list);
void chunk_list_free(ChunkList *list);
