// The summary: a quadtree over the tiles, whose nodes remember what lies below them in both phases.
//
// A node exists only where the tree forks, so there are fewer forks than tiles however far apart
// those lie. A change marks the way up to the root as stale, and a reading mends only the nodes
// that it needs. A stale node's ancestors are stale too.
#pragma once

#include "life/thumbnail.h"
#include "life/tile.h"
#include "life/world.h"

// What lies in a node's square in one phase.
typedef struct Digest {
    uint64_t stamp; // the sum of a keyed hash of each live chunk
    int64_t population;
    Rect bounds;
    Thumbnail thumbnail;
} Digest;

// A square of 2^level tiles on a side. A leaf is one tile's chunk, at level 0.
typedef struct Node Node;
struct Node {
    Node *parent;
    Point corner; // in tiles
    uint8_t level;
    uint8_t fresh; // FRESH_ bits
    union {
        struct {
            Node *children[4]; // in reading order, each at any lower level
            struct Image *images[PHASE_COUNT];
        };
        struct {
            Tile *tile;
            uint16_t color_counts[PHASE_COUNT][COLOR_COUNT];
        };
    };
    Digest digests[PHASE_COUNT];
};

// Each is shifted left by the phase.
enum {
    FRESH_DIGEST = 1 << 0,
    FRESH_COLORS = 1 << PHASE_COUNT,
};

typedef struct Summary {
    Node root;
    Rect grid;
    uint64_t key; // of the stamps' hash
    int64_t color_counts[PHASE_COUNT][COLOR_COUNT];
    Arena nodes;
    size_t image_bytes;
} Summary;

// The tree, in summary.c. It points into itself, so it must not move.

void summary_init(Summary *summary);
// Once every tile is removed.
void summary_free(Summary *summary);
size_t summary_memory_bytes(const Summary *summary);

// Adds the tile if it is new.
void summary_invalidate(Summary *summary, Tile *tile);
void summary_remove(Summary *summary, Tile *tile);

// Visits the one topmost node within each of the level's chunks in `positions`, until the visitor
// returns false.
typedef bool NodeVisitor(void *context, Node *node);
void summary_visit(Summary *summary, int level, Rect positions, NodeVisitor *visit, void *context);

// Digests and colours, in summary_digest.c.

const Digest *summary_digest(Summary *summary, Node *node, int phase);
const int64_t *summary_count_colors(Summary *summary, int phase);
// Found by taking the most populous quarter again and again. NULL if nothing lives.
const Tile *summary_find_crowded(Summary *summary, int phase);

// Images, in summary_image.c.

// The level is 1 or more. Returns false, and leaves the chunk alone, if nothing lives there.
bool summary_read_chunk(Summary *summary, int level, Point position, int phase, Chunk *chunk);
void summary_drop_images(Summary *summary, Node *fork);
