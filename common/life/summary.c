// The summary's tree: adds, removes and finds nodes.
#include "life/summary.h"

#include "base/random.h"

#include <string.h>

enum {
    ROOT_LEVEL = 58 // its square has the origin in the middle, and holds RECT_EVERYWHERE
};

void summary_init(Summary *summary) {
    int64_t half = INT64_C(1) << (ROOT_LEVEL - 1);
    *summary = (Summary){.root = {.corner = {-half, -half}, .level = ROOT_LEVEL},
                         .nodes = arena_make(sizeof(Node))};
    // Users choose the cells. Randomised addresses keep them from choosing equal stamps.
    summary->key = random_mix(random_mix((uintptr_t)summary) ^ (uintptr_t)&half);
}

void summary_free(Summary *summary) {
    arena_free(&summary->nodes);
}

size_t summary_memory_bytes(const Summary *summary) {
    return arena_used_bytes(&summary->nodes) + summary->image_bytes;
}

static Node **child_toward(Node *fork, Point position) {
    int64_t column = (position.x - fork->corner.x) >> (fork->level - 1);
    int64_t row = (position.y - fork->corner.y) >> (fork->level - 1);
    return &fork->children[row * 2 + column];
}

// The level of the smallest square around both, which lie in the same quarter of the root.
static int common_level(Point a, Point b) {
    uint64_t different = (uint64_t)((a.x ^ b.x) | (a.y ^ b.y));
    return different ? 64 - __builtin_clzll(different) : 0;
}

static void attach(Node *fork, Node *child) {
    *child_toward(fork, child->corner) = child;
    child->parent = fork;
}

static Node *add_node(Summary *summary, Node *parent, int level, Point within) {
    Node *node = arena_take(&summary->nodes);
    memset(node, 0, sizeof *node);
    int64_t mask = -(INT64_C(1) << level);
    node->corner = (Point){within.x & mask, within.y & mask};
    node->level = (uint8_t)level;
    attach(parent, node);
    return node;
}

static void mark_stale(Node *node) {
    for (; node && node->fresh; node = node->parent)
        node->fresh = 0;
}

static void add_leaf(Summary *summary, Tile *tile) {
    Node *parent = &summary->root;
    Node *child;
    while ((child = *child_toward(parent, tile->position)) &&
           common_level(child->corner, tile->position) <= child->level)
        parent = child;
    mark_stale(parent);
    if (child) {
        parent =
            add_node(summary, parent, common_level(child->corner, tile->position), tile->position);
        attach(parent, child);
    }
    tile->leaf = add_node(summary, parent, 0, tile->position);
    tile->leaf->tile = tile;
}

void summary_invalidate(Summary *summary, Tile *tile) {
    // The flag in the tile saves a cache miss on each leaf that nobody has read.
    if (!tile->leaf)
        add_leaf(summary, tile);
    else if (tile->summarized)
        mark_stale(tile->leaf);
    tile->summarized = false;
}

static void splice_out_if_needless(Summary *summary, Node *fork) {
    Node *only = NULL;
    for (int i = 0; i < 4; i++) {
        if (fork->children[i] && only)
            return;
        if (fork->children[i])
            only = fork->children[i];
    }
    if (!fork->parent || !only)
        return;
    attach(fork->parent, only);
    summary_drop_images(summary, fork);
    arena_give(&summary->nodes, fork);
}

void summary_remove(Summary *summary, Tile *tile) {
    Node *leaf = tile->leaf;
    if (!leaf)
        return;
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        for (int color = 0; color < COLOR_COUNT; color++)
            summary->color_counts[phase][color] -= leaf->color_counts[phase][color];
    Node *parent = leaf->parent;
    mark_stale(parent);
    *child_toward(parent, leaf->corner) = NULL;
    arena_give(&summary->nodes, leaf);
    splice_out_if_needless(summary, parent);
}

void summary_visit(Summary *summary, int level, Rect positions, NodeVisitor *visit, void *context) {
    Node *waiting[3 * ROOT_LEVEL + 1];
    size_t count = 0;
    waiting[count++] = &summary->root;
    while (count) {
        Node *node = waiting[--count];
        int64_t side = INT64_C(1) << (node->level > level ? node->level - level : 0);
        Rect square = {node->corner.x >> level, node->corner.y >> level, side, side};
        if (rect_is_empty(rect_intersect(square, positions)))
            continue;
        if (node->level <= level && !visit(context, node))
            return;
        for (int i = 3; node->level > level && i >= 0; i--)
            if (node->children[i])
                waiting[count++] = node->children[i];
    }
}
