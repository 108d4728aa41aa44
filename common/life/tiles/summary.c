// The summary: adds, removes and finds nodes, and brings them up to date. Each recursion is as deep
// as the tree, which has at most one node for each bit of a coordinate.
#include "life/tiles/summary.h"

#include "base/memory.h"
#include "base/random.h"
#include "life/tiles/tile_read.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROOT_LEVEL = 58 // its square has the origin in the middle, and holds RECT_EVERYWHERE
};

typedef struct CachedChunk {
    uint64_t stamp;
    size_t size;
    unsigned char bytes[]; // the first chunk_size() bytes of a chunk
} CachedChunk;

struct Node {
    Node *parent;
    Point corner; // in tiles
    uint8_t level;
    uint8_t fresh; // FRESH_ bits
    union {
        struct {
            Node *children[4]; // in reading order, each at any lower level
            CachedChunk *cache[PHASE_COUNT];
        };
        struct {
            Tile *tile;
            uint16_t color_counts[PHASE_COUNT][COLOR_COUNT];
        };
    };
    Totals totals[PHASE_COUNT];
};

// Each is shifted left by the phase.
enum {
    FRESH_TOTALS = 1 << 0,
    FRESH_COLORS = 1 << PHASE_COUNT,
};

struct Summary {
    Node root;
    Rect grid;
    uint64_t key; // of the stamps' hash
    int64_t color_counts[PHASE_COUNT][COLOR_COUNT];
    Slabs nodes;
    size_t cache_bytes;
};

Summary *summary_create(void) {
    Summary *summary = memory_alloc(sizeof *summary);
    int64_t half = INT64_C(1) << (ROOT_LEVEL - 1);
    summary->root = (Node){.corner = {-half, -half}, .level = ROOT_LEVEL};
    summary->nodes = slabs_make(sizeof(Node));
    // Users choose the cells. Randomised addresses keep them from choosing equal stamps.
    summary->key = random_mix(random_mix((uintptr_t)summary) ^ (uintptr_t)&half);
    return summary;
}

void summary_destroy(Summary *summary) {
    slabs_free(&summary->nodes);
    free(summary);
}

size_t summary_memory_bytes(const Summary *summary) {
    return sizeof *summary + slabs_used_bytes(&summary->nodes) + summary->cache_bytes;
}

void summary_set_grid(Summary *summary, Rect grid) {
    summary->grid = grid;
}

Point summary_node_corner(const Node *node) {
    return node->corner;
}

int summary_node_level(const Node *node) {
    return node->level;
}

Tile *summary_leaf_tile(const Node *leaf) {
    return leaf->tile;
}

static void drop_cached(Summary *summary, CachedChunk **cached) {
    if (*cached)
        summary->cache_bytes -= sizeof **cached + (*cached)->size;
    free(*cached);
    *cached = NULL;
}

void summary_cache_chunk(Summary *summary, Node *fork, int phase, uint64_t stamp,
                         const Chunk *chunk) {
    CachedChunk **slot = &fork->cache[phase];
    drop_cached(summary, slot);
    CachedChunk *cached = memory_resize(NULL, sizeof *cached + chunk_size(chunk));
    *cached = (CachedChunk){stamp, chunk_size(chunk)};
    memcpy(cached->bytes, chunk, cached->size);
    summary->cache_bytes += sizeof *cached + cached->size;
    *slot = cached;
}

// Either phase's chunk may do: a still life has one stamp in both.
bool summary_find_cached_chunk(const Node *fork, uint64_t stamp, Chunk *chunk) {
    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        const CachedChunk *cached = fork->cache[phase];
        if (cached && cached->stamp == stamp) {
            memcpy(chunk, cached->bytes, cached->size);
            return true;
        }
    }
    return false;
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
    Node *node = slabs_take(&summary->nodes);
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
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        drop_cached(summary, &fork->cache[phase]);
    slabs_give(&summary->nodes, fork);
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
    slabs_give(&summary->nodes, leaf);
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

void summary_read_leaf(const Summary *summary, const Node *leaf, int phase, Chunk *chunk) {
    tile_read_chunk(leaf->tile, phase, summary->grid, chunk);
    leaf->tile->summarized = true;
}

__attribute__((noinline)) static void total_leaf(const Summary *summary, Node *leaf, int phase) {
    Chunk chunk;
    summary_read_leaf(summary, leaf, phase, &chunk);
    leaf->totals[phase] = totals_of_chunk(summary->key, leaf->corner, &chunk);
}

static void add_child(Totals *totals, const Node *fork, const Node *child, const Totals *part) {
    if (!part->population)
        return;
    totals->stamp += part->stamp;
    totals->population += part->population;
    totals->bounds = rect_union(totals->bounds, part->bounds);
    Thumbnail small = thumbnail_shrink(part->thumbnail, fork->level - child->level);
    thumbnail_add(&totals->thumbnail, &small,
                  (int)((child->corner.x - fork->corner.x) * THUMBNAIL_SIDE >> fork->level),
                  (int)((child->corner.y - fork->corner.y) * THUMBNAIL_SIDE >> fork->level));
}

static void prefetch_children(const Node *fork, int phase) {
    for (int i = 0; i < 4; i++) {
        if (!fork->children[i])
            continue;
        __builtin_prefetch(fork->children[i]);
        __builtin_prefetch(&fork->children[i]->totals[phase]);
        __builtin_prefetch(&fork->children[i]->totals[phase].thumbnail.planes[COLOR_BITS - 1]);
    }
}

const Totals *summary_totals(Summary *summary, Node *node, int phase) {
    Totals *totals = &node->totals[phase];
    if (node->fresh & FRESH_TOTALS << phase)
        return totals;
    node->fresh |= FRESH_TOTALS << phase;
    if (node->level == 0) {
        total_leaf(summary, node, phase);
        return totals;
    }
    *totals = (Totals){0};
    prefetch_children(node, phase);
    for (int i = 0; i < 4; i++) {
        Node *child = node->children[i];
        if (child)
            add_child(totals, node, child, summary_totals(summary, child, phase));
    }
    return totals;
}

__attribute__((noinline)) static void recount_leaf(Summary *summary, Node *leaf, int phase) {
    Chunk chunk;
    summary_read_leaf(summary, leaf, phase, &chunk);
    for (int color = 0; color < COLOR_COUNT; color++) {
        int count = totals_count_color(&chunk, color);
        summary->color_counts[phase][color] += count - leaf->color_counts[phase][color];
        leaf->color_counts[phase][color] = (uint16_t)count;
    }
}

static void recount_colors(Summary *summary, Node *node, int phase) {
    if (!node || node->fresh & FRESH_COLORS << phase)
        return;
    node->fresh |= FRESH_COLORS << phase;
    if (node->level == 0)
        recount_leaf(summary, node, phase);
    for (int i = 0; node->level > 0 && i < 4; i++)
        recount_colors(summary, node->children[i], phase);
}

Rect summary_bounds(Summary *summary, int phase) {
    return summary_totals(summary, &summary->root, phase)->bounds;
}

const int64_t *summary_count_colors(Summary *summary, int phase) {
    recount_colors(summary, &summary->root, phase);
    return summary->color_counts[phase];
}

const Tile *summary_find_crowded(Summary *summary, int phase) {
    const Node *node = &summary->root;
    while (node && node->level > 0) {
        const Node *fullest = NULL;
        int64_t most = 0;
        for (int i = 0; i < 4; i++) {
            Node *child = node->children[i];
            if (child && summary_totals(summary, child, phase)->population > most) {
                fullest = child;
                most = child->totals[phase].population;
            }
        }
        node = fullest;
    }
    return node ? node->tile : NULL;
}
