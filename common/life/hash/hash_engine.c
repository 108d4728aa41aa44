// The hash engine: joins a forest, a tree in it and a leaper, and keeps them within a memory limit.
#include "life/hash/hash_engine.h"

#include "base/memory.h"
#include "base/random.h"
#include "cells/tree/tree_count.h"
#include "cells/tree/tree_edit.h"
#include "cells/tree/tree_read.h"
#include "life/hash/change.h"
#include "life/hash/leaper.h"

#include <stdlib.h>

enum {
    // A collection cannot pause, and takes longer the more there is. So while someone is waiting
    // they come early, unless one leap needs so many that it would gain by more room.
    FIRST_CACHE_BYTES = 96 << 20,
    COLLECTIONS_PER_LEAP = 3,
    LEAP_EFFORT = 2000 // to pad and trim the tree
};

typedef struct HashEngine {
    Engine engine;
    Forest forest;
    Tree tree;
    Tree before; // the last leap, if no collection has come since
    Leaper *leaper;
    Strides strides;
    Memo totals;
    uint64_t stamp_key; // changes with the nodes' ids
    size_t max_bytes;
    size_t cache_bytes; // where it collects if someone is waiting
    int collections;    // in this leap, since cache_bytes grew
    size_t kept_bytes;  // by the last collection
    int64_t max_number;
} HashEngine;

static HashEngine *self_of(const Engine *engine) {
    return (HashEngine *)engine;
}

static void destroy(Engine *engine) {
    HashEngine *self = self_of(engine);
    leaper_destroy(self->leaper);
    memo_free(&self->totals);
    forest_free(&self->forest);
    free(self);
}

// Memory

static size_t memory_bytes(const Engine *engine) {
    const HashEngine *self = self_of(engine);
    return sizeof *self + forest_memory_bytes(&self->forest) + leaper_memory_bytes(self->leaper) +
           memo_memory_bytes(&self->totals);
}

void hash_engine_set_memory_limit(Engine *engine, size_t max_bytes) {
    self_of(engine)->max_bytes = max_bytes;
}

static size_t collection_bytes(const HashEngine *self, bool is_awaited) {
    size_t bytes = self->max_bytes / 4 * 3; // the rest is room for a table to double
    return is_awaited && self->cache_bytes < bytes ? self->cache_bytes : bytes;
}

// What a collection keeps beside the tree.
typedef enum Keeping {
    KEEP_NOTHING,
    KEEP_WORK,  // the futures of its nodes, and what a halted leap had in hand
    KEEP_SPARE, // and as many other futures as there is room for
} Keeping;

static void collect(HashEngine *self, Keeping keeping) {
    Collector *collector = collector_create(&self->forest, keeping != KEEP_NOTHING);
    collector_mark(collector, self->tree.root);
    if (keeping == KEEP_NOTHING)
        leaper_forget(self->leaper);
    else
        leaper_mark(self->leaper, collector);
    if (keeping == KEEP_SPARE)
        collector_mark_largest(collector, forest_memory_bytes(&self->forest) / 3);
    collector_sweep(collector);
    leaper_forward(self->leaper, collector);
    self->tree.root = collector_forward(collector, self->tree.root);
    collector_destroy(collector);

    self->before = self->tree;
    memo_free(&self->totals);
    self->totals = memo_make();
    self->stamp_key = random_mix(self->stamp_key + 1);
    self->kept_bytes = memory_bytes(&self->engine);
    if (keeping == KEEP_NOTHING)
        self->cache_bytes = FIRST_CACHE_BYTES;
    while (self->cache_bytes < self->kept_bytes / 2 * 3)
        self->cache_bytes *= 2;
}

// With less room than this, collections would take longer than the work between them.
static bool has_room(const HashEngine *self) {
    return memory_bytes(&self->engine) <= self->max_bytes / 2 &&
           forest_node_count(&self->forest) <= INTERNER_MAX_RECORDS / 2;
}

// Returns whether the work of a halted leap could be kept.
static bool make_room(HashEngine *self) {
    for (Keeping keeping = KEEP_SPARE; keeping != KEEP_NOTHING; keeping--) {
        collect(self, keeping);
        if (has_room(self))
            return true;
    }
    collect(self, KEEP_NOTHING);
    return false;
}

static bool make_room_in_leap(HashEngine *self) {
    if (++self->collections > COLLECTIONS_PER_LEAP &&
        self->cache_bytes <= memory_bytes(&self->engine)) {
        self->collections = 0;
        self->cache_bytes *= 2;
    }
    return make_room(self);
}

static void trim(Engine *engine) {
    collect(self_of(engine), KEEP_NOTHING);
}

static void set_rule(Engine *engine, const Rule *rule, int64_t generation) {
    (void)generation;
    HashEngine *self = self_of(engine);
    leaper_set_rule(self->leaper, rule);
    collect(self, KEEP_NOTHING);
    self->strides = strides_make(SHORT_STRIDE);
}

// Leaping

// At the end of the grid, what would be born beyond it must stay dead in every generation.
static int choose_stride(const HashEngine *self, int64_t generations) {
    if (self->tree.level == TREE_MAX_LEVEL) {
        Rect bounds = tree_bounds(self->tree);
        int64_t reach = number_max(-number_min(bounds.x, bounds.y),
                                   number_max(bounds.x + bounds.w, bounds.y + bounds.h));
        generations = number_min(generations, number_max(COORDINATE_LIMIT - reach, 1));
    }
    return strides_next(&self->strides, generations);
}

int64_t hash_engine_next_leap(const Engine *engine, int64_t generations) {
    return INT64_C(1) << choose_stride(self_of(engine), generations);
}

static bool is_within(Tree tree, int64_t limit) {
    if (limit >= INT64_C(1) << (tree.level - 1))
        return true;
    return rect_has_rect((Rect){-limit, -limit, 2 * limit + 1, 2 * limit + 1}, tree_bounds(tree));
}

static StepEnd check_numbers(HashEngine *self, Tree next) {
    int64_t limit = self->max_number;
    if (!is_within(next, limit) && is_within(self->tree, limit))
        return STEP_COORDINATE_LIMIT;
    bool is_small = 2 * next.level < 63 && INT64_C(1) << 2 * next.level <= limit;
    return is_small || tree_count(next, &self->totals, UNIT_CELLS, RECT_EVERYWHERE) <= limit
               ? STEP_DONE
               : STEP_POPULATION_LIMIT;
}

// The root is NODE_UNKNOWN if the leap halted.
static Tree leap(HashEngine *self, int stride, EffortMeter *meter, double until_effort) {
    // Light must not reach the edge of the middle, which is all that the leap gives.
    Tree tree = tree_pad(self->tree, (int)number_max(self->tree.level + 2, stride + 3));
    size_t other_bytes = sizeof *self + memo_memory_bytes(&self->totals);
    size_t max_bytes = collection_bytes(self, meter->budget);
    LeapLimits limits = {meter, until_effort,
                         max_bytes > other_bytes ? max_bytes - other_bytes : 0};
    tree.root = leaper_leap(self->leaper, tree, stride, limits);
    tree.level--;
    if (tree.root == NODE_UNKNOWN)
        return tree;
    meter_add(meter, LEAP_EFFORT);
    for (; tree.level > TREE_MAX_LEVEL; tree.level--)
        tree.root = forest_middle(tree.forest, forest_quarters(tree.forest, tree.root));
    return tree_trim(tree, TREE_MIN_LEVEL);
}

static StepResult land(HashEngine *self, Tree next, int stride, double effort) {
    self->before = self->tree;
    self->tree = next;
    self->collections = 0;
    strides_note_leap(&self->strides, stride, effort);
    bool is_full = leaper_is_full(self->leaper) && !make_room(self) && !has_room(self);
    return (StepResult){INT64_C(1) << stride, is_full ? STEP_MEMORY_FULL : STEP_DONE};
}

// A shorter leap may yet keep within what this one would have passed.
static StepResult fall_short(HashEngine *self, int stride, StepEnd end) {
    strides_note_failure(&self->strides, stride);
    bool is_final = stride == 0 || (end == STEP_MEMORY_FULL && !has_room(self));
    return (StepResult){0, is_final ? end : STEP_DONE};
}

StepResult hash_engine_leap(Engine *engine, int64_t generations, EffortMeter *meter,
                            double until_effort) {
    HashEngine *self = self_of(engine);
    int stride = choose_stride(self, generations);
    double began = meter->effort;
    Tree next = leap(self, stride, meter, until_effort);
    if (next.root != NODE_UNKNOWN) {
        StepEnd end = check_numbers(self, next);
        return end == STEP_DONE ? land(self, next, stride, meter->effort - began)
                                : fall_short(self, stride, end);
    }
    if (leaper_is_full(self->leaper) && !make_room_in_leap(self))
        return fall_short(self, stride, STEP_MEMORY_FULL);
    strides_note_halt(&self->strides, meter->effort - began, meter->is_spent);
    return (StepResult){0, STEP_DONE};
}

static void rest(Engine *engine) {
    leaper_rest(self_of(engine)->leaper);
}

// Writing

static void take_edit(HashEngine *self, Tree tree) {
    if (tree.root != self->tree.root)
        strides_note_edit(&self->strides);
    self->tree = tree;
    size_t bytes = memory_bytes(&self->engine);
    // A tree that nearly fills the memory would otherwise be collected at every edit.
    if ((bytes >= collection_bytes(self, true) &&
         bytes >= self->kept_bytes + self->kept_bytes / 8) ||
        forest_is_crowded(&self->forest))
        make_room(self);
}

static void write_chunk(Engine *engine, Point position, const Bitmap *mask, const Chunk *chunk) {
    HashEngine *self = self_of(engine);
    Chunk spare;
    chunk = chunk_without_states(chunk, 2, &spare);
    if (rect_has_point(rect_coarsen(RECT_EVERYWHERE, CHUNK_SHIFT), position))
        take_edit(self, tree_write_chunk(self->tree, position, mask, chunk));
}

static void set(Engine *engine, Point cell, int color) {
    Bitmap mask = {0};
    mask.rows[cell.y & (CHUNK_SIDE - 1)] = UINT64_C(1) << (cell.x & (CHUNK_SIDE - 1));
    Chunk chunk;
    chunk_clear(&chunk);
    chunk_set(&chunk, (int)(cell.x & (CHUNK_SIDE - 1)), (int)(cell.y & (CHUNK_SIDE - 1)), color);
    write_chunk(engine, chunk_position(cell), &mask, &chunk);
}

static void erase(Engine *engine, Rect area) {
    HashEngine *self = self_of(engine);
    take_edit(self, tree_erase(self->tree, area));
}

// As though every leaf were new and mixed with what is there, and no branch above it were shared.
static size_t estimate_growth(Engine *engine, Map *counted, Point position, const Chunk *chunk) {
    (void)counted;
    (void)position;
    size_t leaves = (size_t)number_min(bitmap_count(&chunk->alive), 16);
    size_t branches = leaves ? (size_t)self_of(engine)->tree.level : 0;
    return leaves * (sizeof(Leaf) + NODE_SLOT_BYTES) +
           branches * (sizeof(Branch) + NODE_SLOT_BYTES);
}

size_t hash_engine_paste(Engine *engine, const Quadtree *cells, int color, size_t max_bytes,
                         bool is_trial) {
    HashEngine *self = self_of(engine);
    size_t own_bytes = forest_node_bytes(quadtree_tree(cells).forest);
    if (own_bytes > max_bytes || quadtree_node_count(cells) + forest_node_count(&self->forest) >
                                     INTERNER_MAX_RECORDS / 4 * 3)
        return SIZE_MAX;
    Tree upper = tree_copy(quadtree_tree(cells), RECT_EVERYWHERE, color, &self->forest);
    Tree tree = self->tree;
    size_t blended_bytes;
    bool fits = tree_overlay(&tree, upper, max_bytes - own_bytes, &blended_bytes);
    take_edit(self, is_trial ? self->tree : tree);
    return fits ? own_bytes + blended_bytes : SIZE_MAX;
}

// Reading

Tree hash_engine_tree(const Engine *engine) {
    return self_of(engine)->tree;
}

static int get(Engine *engine, Point cell) {
    return tree_get(self_of(engine)->tree, cell);
}

static int64_t count_cells(Engine *engine, Rect area) {
    HashEngine *self = self_of(engine);
    return tree_count(self->tree, &self->totals, UNIT_CELLS, area);
}

static int64_t population(Engine *engine) {
    return count_cells(engine, RECT_EVERYWHERE);
}

static int64_t count_chunks(Engine *engine, Rect area, int64_t limit) {
    HashEngine *self = self_of(engine);
    return number_min(tree_count(self->tree, &self->totals, UNIT_CHUNKS, area), limit);
}

static void count_colors(Engine *engine, int64_t counts[COLOR_COUNT]) {
    HashEngine *self = self_of(engine);
    tree_count_colors(self->tree, &self->totals, counts);
}

static Rect bounds(Engine *engine) {
    return tree_bounds(self_of(engine)->tree);
}

static bool find_busiest(Engine *engine, Point *cell) {
    HashEngine *self = self_of(engine);
    if (self->tree.root)
        *cell = change_find_cell(self->tree, self->before, &self->totals);
    return self->tree.root;
}

static bool read_chunk(Engine *engine, int level, Point position, Chunk *chunk) {
    return tree_read_chunk(self_of(engine)->tree, level, position, chunk);
}

typedef struct Visit {
    uint64_t stamp_key;
    ChunkVisitor *visit;
    void *context;
} Visit;

static bool visit_square(void *context, Square square, Point position) {
    const Visit *visit = context;
    return visit->visit(visit->context, position, random_mix(visit->stamp_key ^ square.node));
}

static void visit_chunks(Engine *engine, int level, Rect positions, ChunkVisitor *visit,
                         void *context) {
    const HashEngine *self = self_of(engine);
    tree_visit(self->tree, CHUNK_SHIFT + level, positions, visit_square,
               &(Visit){self->stamp_key, visit, context});
}

static void visit_chunks_quickly(Engine *engine, Rect positions, ChunkVisitor *visit,
                                 void *context) {
    visit_chunks(engine, 0, positions, visit, context);
}

static const EngineOps OPS = {
    .destroy = destroy,
    .memory_bytes = memory_bytes,
    .trim = trim,
    .rest = rest,
    .set_rule = set_rule,
    .set = set,
    .write_chunk = write_chunk,
    .erase = erase,
    .estimate_growth = estimate_growth,
    .get = get,
    .population = population,
    .count_cells = count_cells,
    .count_chunks = count_chunks,
    .count_colors = count_colors,
    .bounds = bounds,
    .find_busiest = find_busiest,
    .read_chunk = read_chunk,
    .visit_chunks = visit_chunks,
    .visit_chunks_quickly = visit_chunks_quickly,
};

Engine *hash_engine_create(Kernel kernel, ThreadLender lender, const Rule *rule, int64_t max_number,
                           int first_stride) {
    // A later engine of the same world may have this one's address, but must not have its stamps.
    static _Atomic uint64_t engines_made;
    HashEngine *self = memory_alloc(sizeof *self);
    *self = (HashEngine){
        .engine = {&OPS},
        .strides = strides_make(first_stride),
        .totals = memo_make(),
        .stamp_key = random_mix(random_mix(++engines_made) ^ (uintptr_t)self),
        .max_bytes = SIZE_MAX,
        .cache_bytes = FIRST_CACHE_BYTES,
        .max_number = max_number,
    };
    forest_init(&self->forest);
    self->tree = self->before = tree_empty(&self->forest);
    self->leaper = leaper_create(&self->forest, kernel.leap, lender, rule);
    return &self->engine;
}
