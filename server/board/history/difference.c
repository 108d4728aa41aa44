// Comparing two worlds, chunk by chunk.
#include "board/history/difference.h"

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

Difference difference_find(World *before, World *after, Rect area) {
    Rect positions = rect_coarsen(area, CHUNK_SHIFT);
    Comparison comparison = {before, after, area, DIFFERENCE_NONE, DIFFERENCE_GAIN};
    world_visit_chunks(after, 0, positions, compare_chunk, &comparison);
    // What is left to find is a chunk that has been emptied.
    comparison.enough = DIFFERENCE_SOME;
    if (comparison.found == DIFFERENCE_NONE)
        world_visit_chunks(before, 0, positions, compare_chunk, &comparison);
    return comparison.found;
}
