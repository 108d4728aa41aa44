// The world: an unbounded, sparse plane of coloured cells, and its generations.
//
// A cell keeps its colour until it is dead. A newborn's parents are the cells of state 1 in the
// rule's neighbourhood. Each of its colour bits is set where at least two of them have it, or where
// the only one has it. Elsewhere in this file a dying cell counts as alive, unless states are
// named.
//
// In a B0 rule the world holds the cells that differ from the background, as Golly shows them. So a
// newborn always has a parent, and a step may depend on whether the generation is odd.
//
// The result is the same, bit for bit, on every engine, kernel and thread count. One thread at a
// time may use a world; even reading it updates what it has cached.
#pragma once

#include "base/map.h"
#include "cells/quadtree.h"
#include "life/lender.h"
#include "life/step.h"
#include "rule/boundaries.h"
#include "rule/rule.h"

typedef struct World World;

// Bounded grids, boundaries, Generations rules and B0 rules whose background alternates are on
// tiles, whatever is asked for.
typedef enum WorldEngine {
    ENGINE_AUTO, // the world chooses, and changes its mind as the pattern changes
    ENGINE_TILES,
    ENGINE_HASH,
} WorldEngine;

// "auto", "tiles", "hash" and NULL.
extern const char *const WORLD_ENGINE_NAMES[];

typedef struct WorldConfig {
    const char *kernel;      // one of world_kernel_names(), or NULL for the fastest
    int threads;             // the most that step, the caller's among them; 0 is 1
    size_t max_memory_bytes; // where a step stops; 0 for nowhere
    ThreadLender lender;     // of the other threads; {0} starts new ones for each step
    WorldEngine engine;
    // A step stops before the generation, the population or a cell's distance from an axis passes
    // this; 0 for no limit. Tiles watch only the generation: they cannot hold so many cells, and
    // take over from hashing only within half of that distance.
    int64_t max_number;
} WorldConfig;

// The kernels that this processor can run, fastest first. Returns how many it wrote.
size_t world_kernel_names(const char **names, size_t capacity);

// Empty, at `generation`.
World *world_create(const WorldConfig *config, const Rule *rule, int64_t generation);
// The same, holding the cells in their own colours. NULL if world_paste() fails.
World *world_from_tree(const WorldConfig *config, const Rule *rule, int64_t generation,
                       const Quadtree *cells, Error *error);
// Takes NULL too.
void world_destroy(World *world);

const char *world_kernel(const World *world);
// The one that holds the cells now: never ENGINE_AUTO.
WorldEngine world_engine(const World *world);
const Rule *world_rule(const World *world);
// Good until they are next set.
const Boundaries *world_boundaries(const World *world);
int64_t world_generation(const World *world);
// What it holds now, caches included. Quick enough to ask after every edit. Hashing keeps futures
// and garbage, which world_trim() gives back: as a rule up to 96 MiB, and in a long or unbudgeted
// leap up to three quarters of the limit.
size_t world_memory_bytes(const World *world);
// Replaces the config's max_memory_bytes.
void world_set_memory_limit(World *world, size_t max_memory_bytes);
// Frees all that the cells do not need, at the cost of reading them once and of what a leap had
// done so far. Ask for it before refusing something for want of memory.
void world_trim(World *world);

// Cells outside the new rule's grid, or of a state that it lacks, are dropped. The rest stay as
// they are, B0 or not. It returns false, and changes nothing, if the cells must move to new tiles
// and there is not the memory: from hashing to a rule that needs tiles, or to another number of
// states.
bool world_set_rule(World *world, const Rule *rule);
// Cells outside the arena are dropped. It returns false, and changes nothing, if the others are
// hashed and there is not the memory to move them to tiles.
bool world_set_boundaries(World *world, const Boundaries *boundaries);
// What world_memory_bytes() stays below in that arena, whatever the cells, the walls and the grid,
// under any rule with no more than so many states.
double world_arena_bytes(Rect arena, int states);

// Advances by any number of generations, or until the budget, which may be NULL, is spent. The
// world is then whole at some generation, and can be read and edited. To go on, ask for the
// generations that are left: what was done toward them is not done again. Only a call that asks for
// many at once gives hashing a chance, so ask for all that are wanted and let the budget end it.
StepResult world_advance(World *world, int64_t generations, const StepBudget *budget);
// The same without a budget, and on the engine that the world has now. Returns the generations.
int64_t world_step(World *world, int64_t generations);

// Writing. Cells outside the grid or the arena stay dead.

// Gives it state 1, or 0 if `color` is CELL_DEAD.
void world_set(World *world, Point cell, int color);
// Makes the cells in `mask` what they are in `chunk`, or dead if the rule lacks their state.
void world_write_chunk(World *world, Point position, const Bitmap *mask, const Chunk *chunk);
// Costs what the area holds, however large it is.
void world_erase(World *world, Rect area);
// About the memory that the chunk's live cells would add once they are written and have stepped.
// `counted` starts as an empty map of Points, and keeps neighbouring chunks from being counted
// twice.
size_t world_estimate_growth(World *world, Map *counted, Point position, const Chunk *chunk);

// Trees. On a hashed world each of these costs what the tree's nodes do, however many its cells.
// A tree has no ages: its cells are all of state 1.

// Whether an image of the world should be a tree. If so, its chunks may be too many to visit. Never
// in a Generations rule.
bool world_prefers_tree(World *world);
// The cells of state 1 in the area, where they are. On tiles it costs about 2 microseconds a chunk.
Quadtree *world_take_tree(World *world, Rect area);
// Brings the tree's cells to life, moved by `offset`, in `color` or OWN_COLORS, and leaves the
// others alone. A large tree is not expanded: the world turns to hashing for it, if it can. It
// fails, and changes no cell, as quadtree_move() does or with ERROR_TOO_LARGE at the memory limit.
// A tree that was moved beforehand, perhaps on another thread, makes it quicker.
bool world_paste(World *world, const Quadtree *cells, Point offset, int color, Error *error);
// About the memory that pasting the tree where it lies would add, or SIZE_MAX if that is more than
// `max_bytes`. Its own work is in proportion to the lesser of the two.
size_t world_estimate_paste(World *world, const Quadtree *cells, int color, size_t max_bytes);

// Reading. Each of these costs what changed since the last reading plus what it returns, and never
// scans the world. A count that would pass INT64_MAX stays there.

// A colour, or CELL_DEAD.
int world_get(World *world, Point cell);
int64_t world_population(World *world);
// The live cells in the area. On tiles it costs a little for each of their chunks.
int64_t world_count_cells(World *world, Rect area);
// How many chunks that meet the area have a live cell, or `limit` if that is less. It is quick
// however many there are, so ask before a visit that might not end.
int64_t world_count_chunks(World *world, Rect area, int64_t limit);
void world_count_colors(World *world, int64_t counts[COLOR_COUNT]);
// Whether any cell has this state, from 1 up, or a higher one. This one may scan the world.
bool world_has_state(World *world, int state);
// Around the live cells; {0} if there are none.
Rect world_bounds(World *world);
// A cell amid the most change, as far as a sample shows in a giant world, or amid the most cells if
// all is settled. False if there are none.
bool world_find_busiest(World *world, Point *cell);

// At level k a chunk is a summary: each of its 64x64 pixels stands for 2^k x 2^k cells, is alive if
// any of them has state 1, and has the colour of its first live quarter (NW, NE, SW, SE). It has no
// age. Level 0 is cells.
enum {
    WORLD_MAX_LEVEL = 40, // of a view
    WORLD_TOP_LEVEL = 55, // that can be read; four of its chunks cover the plane
};

// Returns whether any of it is alive. The chunk is filled in either way, and mixed only if it is.
bool world_read_chunk(World *world, int level, Point position, Chunk *chunk);

// Within one world, a chunk that has a stamp it had before has the image it had then. The visitor
// may read the world but not change it; it returns false to end the visit.
typedef bool ChunkVisitor(void *context, Point position, uint64_t stamp);

// Visits the level's chunks that cover a live cell and have a position in `positions`, in no order.
// Above level 0, one that covers only dying cells is blank.
void world_visit_chunks(World *world, int level, Rect positions, ChunkVisitor *visit,
                        void *context);

// The same at level 0, without looking at the cells: stamps mean nothing, and some chunks may be
// empty.
void world_visit_chunks_quickly(World *world, Rect positions, ChunkVisitor *visit, void *context);
