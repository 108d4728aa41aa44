// The summary: a quadtree over the tiles, whose nodes remember what lies below them in both phases.
//
// A node exists only where the tree forks, so there are fewer forks than tiles however far apart
// those lie. A change marks the way up to the root as stale, and a reading mends only the nodes
// that it needs. A stale node's ancestors are stale too.
#pragma once

#include "life/tiles/tile.h"
#include "life/tiles/totals.h"

// A square of 2^level tiles on a side. A leaf is one tile's chunk, at level 0.
typedef struct Node Node;
typedef struct Summary Summary;

Summary *summary_create(void);
// Once every tile is removed.
void summary_destroy(Summary *summary);
size_t summary_memory_bytes(const Summary *summary);
// Cells outside it are ghosts, which readings leave out.
void summary_set_grid(Summary *summary, Rect grid);

// Adds the tile if it is new.
void summary_invalidate(Summary *summary, Tile *tile);
void summary_remove(Summary *summary, Tile *tile);

// Visits the one topmost node within each of the level's chunks in `positions`, until the visitor
// returns false.
typedef bool NodeVisitor(void *context, Node *node);
void summary_visit(Summary *summary, int level, Rect positions, NodeVisitor *visit, void *context);

// In tiles.
Point summary_node_corner(const Node *node);
int summary_node_level(const Node *node);
Tile *summary_leaf_tile(const Node *leaf);
void summary_read_leaf(const Summary *summary, const Node *leaf, int phase, Chunk *chunk);

const Totals *summary_totals(Summary *summary, Node *node, int phase);
Rect summary_bounds(Summary *summary, int phase);
const int64_t *summary_count_colors(Summary *summary, int phase);
// Found by taking the most populous quarter again and again. NULL if nothing lives.
const Tile *summary_find_crowded(Summary *summary, int phase);

// A fork caches one chunk of its own level for each phase, under the stamp that it was drawn with.
void summary_cache_chunk(Summary *summary, Node *fork, int phase, uint64_t stamp,
                         const Chunk *chunk);
bool summary_find_cached_chunk(const Node *fork, uint64_t stamp, Chunk *chunk);
