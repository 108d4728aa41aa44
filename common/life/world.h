// The world: an unbounded, sparse plane of coloured cells, and its generations.
//
// A survivor keeps its colour. Each of a newborn's colour bits is set where at least two of its
// live neighbours have it, or where its only live neighbour has it. The result is the same, bit for
// bit, on every kernel and thread count. One thread at a time may use a world; even reading it
// updates what it has cached.
#pragma once

#include "base/map.h"
#include "cells/chunk.h"
#include "life/lender.h"
#include "rule/rule.h"

typedef struct World World;

typedef struct WorldConfig {
    const char *kernel;      // one of world_kernel_names(), or NULL for the fastest
    int threads;             // the most that step, the caller's among them; 0 is 1
    size_t max_memory_bytes; // where world_step() stops; 0 for nowhere
    ThreadLender lender;     // of the other threads; {0} starts new ones for each step
} WorldConfig;

// The kernels that this processor can run, fastest first. Returns how many it wrote.
size_t world_kernel_names(const char **names, size_t capacity);

// Empty, at `generation`.
World *world_create(const WorldConfig *config, const Rule *rule, int64_t generation);
// Takes NULL too.
void world_destroy(World *world);

const char *world_kernel(const World *world);
const Rule *world_rule(const World *world);
int64_t world_generation(const World *world);
// What it holds now, caches included. Quick enough to ask after every edit.
size_t world_memory_bytes(const World *world);
// Replaces the config's max_memory_bytes.
void world_set_memory_limit(World *world, size_t max_memory_bytes);

// Cells outside the new rule's grid are dropped.
void world_set_rule(World *world, const Rule *rule);

// Returns the generations advanced: fewer than asked only if the memory limit was reached first.
int64_t world_step(World *world, int64_t generations);

// Writing. Cells outside the grid stay dead.

// `color` may be CELL_DEAD.
void world_set(World *world, Point cell, int color);
// Makes the cells in `mask` what they are in `chunk`.
void world_write_chunk(World *world, Point position, const Bitmap *mask, const Chunk *chunk);
// Costs what the area holds, however large it is.
void world_erase(World *world, Rect area);
// About the memory that the chunk's live cells would add once they are written and have stepped.
// `counted` starts as an empty map of Points, and keeps neighbouring chunks from being counted
// twice.
size_t world_estimate_growth(World *world, Map *counted, Point position, const Chunk *chunk);

// Reading. Each of these costs what changed since the last reading plus what it returns, and never
// scans the world.

// A colour, or CELL_DEAD.
int world_get(World *world, Point cell);
int64_t world_population(World *world);
// The live cells in the area. It costs a little for each of their chunks.
int64_t world_count_cells(World *world, Rect area);
void world_count_colors(World *world, int64_t counts[COLOR_COUNT]);
// Around the live cells; {0} if there are none.
Rect world_bounds(World *world);
// A cell amid the most change, as far as a sample shows in a giant world, or amid the most cells if
// all is settled. False if there are none.
bool world_find_busiest(World *world, Point *cell);

// At level k a chunk is a summary: each of its 64x64 pixels stands for 2^k x 2^k cells, is alive if
// any of them is, and has the colour of its first live quarter (NW, NE, SW, SE). Level 0 is cells.
enum {
    WORLD_MAX_LEVEL = 40
};

// Returns whether any of it is alive. The chunk is filled in either way, and mixed only if it is.
bool world_read_chunk(World *world, int level, Point position, Chunk *chunk);

// Within one world, a chunk that has a stamp it had before has the image it had then. The visitor
// may read the world but not change it; it returns false to end the visit.
typedef bool ChunkVisitor(void *context, Point position, uint64_t stamp);

// Visits the level's chunks that have a live pixel and a position in `positions`, in no order.
void world_visit_chunks(World *world, int level, Rect positions, ChunkVisitor *visit,
                        void *context);

// The same at level 0, without looking at the cells: every stamp is 0, and some chunks may be
// empty.
void world_visit_chunks_quickly(World *world, Rect positions, ChunkVisitor *visit, void *context);
