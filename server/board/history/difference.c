// Comparing two worlds: chunk by chunk, or as trees where the chunks are too many to visit.
#include "board/history/difference.h"

#include "cells/quadtree_codec.h"

#include <string.h>

#define MAX_VISITED_HASHED_CHUNKS 1024

typedef struct Comparison {
    World *before, *after;
    Rect area;
    Difference found, enough;
} Comparison;

static bool has_gain(const Chunk *before, const Chunk *after) {
    uint64_t gained = 0;
    for (int y = 0; y < CHUNK_SIDE; y++)
        gained |= after->alive.rows[y] & ~before->alive.rows[y];
    return gained != 0;
}

static bool compare_chunk(void *context, Point position, uint64_t stamp) {
    (void)stamp;
    Comparison *comparison = context;
    Chunk before;
    Chunk after;
    world_read_chunk(comparison->before, 0, position, &before);
    world_read_chunk(comparison->after, 0, position, &after);
    chunk_clip(&before, position, comparison->area);
    chunk_clip(&after, position, comparison->area);
    if (!chunk_equal(&before, &after))
        comparison->found = has_gain(&before, &after) ? DIFFERENCE_GAIN : DIFFERENCE_SOME;
    return comparison->found < comparison->enough;
}

static Difference compare_chunks(World *before, World *after, Rect area) {
    Rect positions = rect_coarsen(area, CHUNK_SHIFT);
    Comparison comparison = {before, after, area, DIFFERENCE_NONE, DIFFERENCE_GAIN};
    world_visit_chunks(after, 0, positions, compare_chunk, &comparison);
    // What is left to find is a chunk that has been emptied.
    comparison.enough = DIFFERENCE_SOME;
    if (comparison.found == DIFFERENCE_NONE)
        world_visit_chunks(before, 0, positions, compare_chunk, &comparison);
    return comparison.found;
}

static Buffer encode_area(World *world, Rect area) {
    Buffer bytes = {0};
    Quadtree *tree = world_take_tree(world, area);
    quadtree_encode(tree, &bytes);
    quadtree_destroy(tree);
    return bytes;
}

// Equal cells give equal bytes.
static Difference compare_trees(World *before, World *after, Rect area) {
    int64_t gain = world_count_cells(after, area) - world_count_cells(before, area);
    if (gain != 0)
        return gain > 0 ? DIFFERENCE_GAIN : DIFFERENCE_SOME;
    Buffer one = encode_area(before, area);
    Buffer other = encode_area(after, area);
    bool is_same = one.length == other.length && memcmp(one.data, other.data, one.length) == 0;
    buffer_free(&one);
    buffer_free(&other);
    return is_same ? DIFFERENCE_NONE : DIFFERENCE_SOME;
}

static bool is_vast(World *world, Rect area) {
    return world_engine(world) == ENGINE_HASH &&
           world_count_chunks(world, area, MAX_VISITED_HASHED_CHUNKS) == MAX_VISITED_HASHED_CHUNKS;
}

Difference difference_find(World *before, World *after, Rect area) {
    return is_vast(before, area) || is_vast(after, area) ? compare_trees(before, after, area)
                                                         : compare_chunks(before, after, area);
}
