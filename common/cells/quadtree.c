// A quadtree: a frozen forest that holds one tree and nothing else, and the tree's totals.
#include "cells/quadtree.h"

#include "base/memory.h"
#include "cells/tree/collector.h"
#include "cells/tree/tree_count.h"
#include "cells/tree/tree_edit.h"
#include "cells/tree/tree_read.h"

#include <stdatomic.h>
#include <stdlib.h>

struct Quadtree {
    atomic_size_t owners;
    Forest forest;
    Tree tree;
    int64_t population, chunk_count;
    Rect bounds;
};

Quadtree *quadtree_from_tree(Tree tree, Rect area) {
    Quadtree *quadtree = memory_alloc(sizeof *quadtree);
    quadtree->owners = 1;
    forest_init(&quadtree->forest);
    Tree copy = tree_copy(tree, area, OWN_COLORS, &quadtree->forest);
    // Equal cells must give equal bytes, so the branches that were trimmed away must go.
    if (copy.level < tree.level)
        copy.root = collector_keep_only(copy.forest, copy.root);
    quadtree->tree = tree = copy;
    for (int kind = 0; kind < KIND_COUNT; kind++)
        interner_freeze(&quadtree->forest.nodes[kind]);

    Memo totals = memo_make();
    quadtree->population = tree_count(tree, &totals, UNIT_CELLS, RECT_EVERYWHERE);
    quadtree->chunk_count = tree_count(tree, &totals, UNIT_CHUNKS, RECT_EVERYWHERE);
    memo_free(&totals);
    quadtree->bounds = tree_bounds(tree);
    return quadtree;
}

Quadtree *quadtree_from_shape(const Shape *shape, int color) {
    Forest forest;
    forest_init(&forest);
    Quadtree *quadtree =
        quadtree_from_tree(tree_from_shape(shape, color, &forest), RECT_EVERYWHERE);
    forest_free(&forest);
    return quadtree;
}

Quadtree *quadtree_share(const Quadtree *quadtree) {
    Quadtree *shared = (Quadtree *)quadtree;
    shared->owners++;
    return shared;
}

void quadtree_destroy(Quadtree *quadtree) {
    if (!quadtree || --quadtree->owners)
        return;
    forest_free(&quadtree->forest);
    free(quadtree);
}

int64_t quadtree_population(const Quadtree *quadtree) {
    return quadtree->population;
}

int64_t quadtree_chunk_count(const Quadtree *quadtree) {
    return quadtree->chunk_count;
}

Rect quadtree_bounds(const Quadtree *quadtree) {
    return quadtree->bounds;
}

size_t quadtree_node_count(const Quadtree *quadtree) {
    return forest_node_count(&quadtree->forest);
}

size_t quadtree_memory_bytes(const Quadtree *quadtree) {
    return sizeof *quadtree + forest_memory_bytes(&quadtree->forest);
}

bool quadtree_read_chunk(const Quadtree *quadtree, int level, Point position, Chunk *chunk) {
    return tree_read_chunk(quadtree->tree, level, position, chunk);
}

Tree quadtree_tree(const Quadtree *quadtree) {
    return quadtree->tree;
}

Quadtree *quadtree_clip(const Quadtree *quadtree, Rect area) {
    return rect_has_rect(area, quadtree->bounds) ? quadtree_share(quadtree)
                                                 : quadtree_from_tree(quadtree->tree, area);
}

static bool stays_inside(int64_t start, int64_t length, int64_t offset) {
    return offset >= -COORDINATE_LIMIT - start && offset <= COORDINATE_LIMIT - start - length;
}

Quadtree *quadtree_move(const Quadtree *quadtree, Point offset, size_t max_bytes, Error *error) {
    Rect bounds = quadtree->bounds;
    if (rect_is_empty(bounds) || point_equal(offset, (Point){0, 0}))
        return quadtree_share(quadtree);
    if (!stays_inside(bounds.x, bounds.w, offset.x) ||
        !stays_inside(bounds.y, bounds.h, offset.y)) {
        error_format(error, ERROR_OUT_OF_RANGE,
                     "cells would lie past the limit of 2^61 from the origin");
        return NULL;
    }
    Forest forest;
    forest_init(&forest);
    Tree tree = tree_copy(quadtree->tree, RECT_EVERYWHERE, OWN_COLORS, &forest);
    Quadtree *moved = NULL;
    if (tree_move(&tree, offset, max_bytes))
        moved = quadtree_from_tree(tree, RECT_EVERYWHERE);
    else
        error_format(error, ERROR_TOO_LARGE,
                     "in that place the pattern would pass the memory limit of %zu bytes",
                     max_bytes);
    forest_free(&forest);
    return moved;
}

typedef struct Expansion {
    const Forest *forest;
    Shape *shape;
} Expansion;

static bool expand_chunk(void *context, Square square, Point position) {
    const Expansion *expansion = context;
    Chunk chunk;
    node_read_chunk(expansion->forest, square.node, &chunk);
    shape_add_bitmap(expansion->shape, position, &chunk.alive);
    return true;
}

Shape *quadtree_expand(const Quadtree *quadtree, size_t max_bytes) {
    if ((uint64_t)quadtree->chunk_count > max_bytes / SHAPE_CHUNK_BYTES)
        return NULL;
    Expansion expansion = {&quadtree->forest, shape_create()};
    tree_visit(quadtree->tree, CHUNK_SHIFT, RECT_EVERYWHERE, expand_chunk, &expansion);
    return expansion.shape;
}
