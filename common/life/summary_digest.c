// Brings the summary's digests and colour counts up to date. Each recursion is as deep as the tree,
// which has at most one node for each bit of a coordinate.
#include "life/summary.h"

#include "base/random.h"

#include <string.h>

enum {
    BAND_ROWS = 8 // are hashed and counted together, or skipped if they are empty
};

// Four chains, so that the multiplications overlap.
static uint64_t hash_band(uint64_t key, const uint64_t rows[BAND_ROWS]) {
    uint64_t hash = 0;
    for (size_t i = 0; i < BAND_ROWS / 2; i++) {
        key = key * 0x9E3779B97F4A7C15 + 1;
        hash += random_mix(random_mix(key ^ rows[2 * i]) ^ rows[2 * i + 1]);
    }
    return hash;
}

static int count_rows(const uint64_t *rows, size_t count) {
    int cells = 0;
    for (size_t y = 0; y < count; y += 4) {
        Block words;
        memcpy(&words, &rows[y], sizeof words);
        cells += block_count(&words);
    }
    return cells;
}

static Digest digest_chunk(uint64_t key, Point position, Chunk *chunk) {
    Digest digest = {.bounds = bitmap_bounds(&chunk->alive)};
    if (rect_is_empty(digest.bounds))
        return digest;

    key = random_mix(random_mix(key ^ (uint64_t)position.x) ^ (uint64_t)position.y);
    uint64_t hash = random_mix(key + (chunk->mixed ? TILE_MIXED : chunk->color));
    for (int64_t y = digest.bounds.y & -BAND_ROWS; y < digest.bounds.y + digest.bounds.h;
         y += BAND_ROWS) {
        digest.population += count_rows(&chunk->alive.rows[y], BAND_ROWS);
        hash = hash_band(hash + (uint64_t)y, &chunk->alive.rows[y]);
        for (int bit = 0; chunk->mixed && bit < COLOR_BITS; bit++)
            hash = hash_band(hash, &chunk->planes[bit].rows[y]);
    }
    digest.stamp = hash;
    digest.bounds.x += position.x * CHUNK_SIDE;
    digest.bounds.y += position.y * CHUNK_SIDE;
    digest.thumbnail = thumbnail_from_chunk(chunk);
    return digest;
}

static void read_leaf(const Summary *summary, const Node *leaf, int phase, Chunk *chunk) {
    tile_read_chunk(leaf->tile, phase, summary->grid, chunk);
    leaf->tile->summarized = true;
}

__attribute__((noinline)) static void digest_leaf(const Summary *summary, Node *leaf, int phase) {
    Chunk chunk;
    read_leaf(summary, leaf, phase, &chunk);
    leaf->digests[phase] = digest_chunk(summary->key, leaf->corner, &chunk);
}

static void add_child(Digest *digest, const Node *fork, const Node *child, const Digest *part) {
    if (!part->population)
        return;
    digest->stamp += part->stamp;
    digest->population += part->population;
    digest->bounds = rect_union(digest->bounds, part->bounds);
    Thumbnail small = thumbnail_shrink(part->thumbnail, fork->level - child->level);
    thumbnail_add(&digest->thumbnail, &small,
                  (int)((child->corner.x - fork->corner.x) * THUMBNAIL_SIDE >> fork->level),
                  (int)((child->corner.y - fork->corner.y) * THUMBNAIL_SIDE >> fork->level));
}

static void prefetch_children(const Node *fork, int phase) {
    for (int i = 0; i < 4; i++) {
        if (!fork->children[i])
            continue;
        __builtin_prefetch(fork->children[i]);
        __builtin_prefetch(&fork->children[i]->digests[phase]);
        __builtin_prefetch(&fork->children[i]->digests[phase].thumbnail.planes[COLOR_BITS - 1]);
    }
}

const Digest *summary_digest(Summary *summary, Node *node, int phase) {
    Digest *digest = &node->digests[phase];
    if (node->fresh & FRESH_DIGEST << phase)
        return digest;
    node->fresh |= FRESH_DIGEST << phase;
    if (node->level == 0) {
        digest_leaf(summary, node, phase);
        return digest;
    }
    *digest = (Digest){0};
    prefetch_children(node, phase);
    for (int i = 0; i < 4; i++) {
        Node *child = node->children[i];
        if (child)
            add_child(digest, node, child, summary_digest(summary, child, phase));
    }
    return digest;
}

static int count_color(const Chunk *chunk, int color) {
    if (!chunk->mixed)
        return color == chunk->color ? count_rows(chunk->alive.rows, CHUNK_SIDE) : 0;
    Bitmap cells = chunk->alive;
    for (int bit = 0; bit < COLOR_BITS; bit++) {
        uint64_t flip = color >> bit & 1 ? 0 : UINT64_MAX;
        for (int y = 0; y < CHUNK_SIDE; y++)
            cells.rows[y] &= chunk->planes[bit].rows[y] ^ flip;
    }
    return count_rows(cells.rows, CHUNK_SIDE);
}

__attribute__((noinline)) static void recount_leaf(Summary *summary, Node *leaf, int phase) {
    Chunk chunk;
    read_leaf(summary, leaf, phase, &chunk);
    for (int color = 0; color < COLOR_COUNT; color++) {
        int count = count_color(&chunk, color);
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
            if (child && summary_digest(summary, child, phase)->population > most) {
                fullest = child;
                most = child->digests[phase].population;
            }
        }
        node = fullest;
    }
    return node ? node->tile : NULL;
}
