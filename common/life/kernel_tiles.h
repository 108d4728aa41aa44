// The part of every kernel that walks tiles and their due blocks, and notes what changed.
#pragma once

#include "life/kernel_cells.h"

enum {
    // How many tiles ahead a tile's first lines are fetched, and then the blocks that they name.
    PREFETCH_TILE_DISTANCE = 12,
    PREFETCH_BLOCK_DISTANCE = 6,
};

// A layer of each of the four tiles that a step reads: the neighbours', and then the tile's own.
typedef const Layer *Layers[NEIGHBOR_COUNT + 1];

// Where a block's source lies: in which of the layers, and how many bytes into it.
typedef struct Route {
    uint16_t layer, offset;
} Route;

#define LEAVES(place, by) ((unsigned)((place) + (by)) > 3)
#define ROUTE(phase, b, dx, dy)                                                                    \
    {                                                                                              \
        (LEAVES((b) % 4, dx) + 2 * LEAVES((b) / 4, dy) + 3) % 4,                                   \
            offsetof(Layer, blocks[((b) / 4 + (dy) + 4) % 4 * 4 + ((b) + (dx) + 4) % 4][phase])    \
    }
#define ROUTES_4(phase, b, dx, dy)                                                                 \
    ROUTE(phase, b, dx, dy), ROUTE(phase, (b) + 1, dx, dy), ROUTE(phase, (b) + 2, dx, dy),         \
        ROUTE(phase, (b) + 3, dx, dy)
#define ROUTES_16(phase, dx, dy)                                                                   \
    {                                                                                              \
        ROUTES_4(phase, 0, dx, dy), ROUTES_4(phase, 4, dx, dy), ROUTES_4(phase, 8, dx, dy),        \
            ROUTES_4(phase, 12, dx, dy)                                                            \
    }

// A table, since a branch on where the block lies would be mispredicted.
static const Route ROUTES[PHASE_COUNT][NEIGHBOR_COUNT][TILE_BLOCKS] = {
    {ROUTES_16(0, 1, 0), ROUTES_16(0, 0, 1), ROUTES_16(0, 1, 1)},
    {ROUTES_16(1, -1, 0), ROUTES_16(1, 0, -1), ROUTES_16(1, -1, -1)},
};

// For each row of a block, the set of blocks in which that row changed. A lane is 16 bits, and so
// is a set of blocks, so changes gather here without leaving the vector registers.
typedef struct Tally {
    Lanes anywhere[SLICE_COUNT];
    Lanes beside[SLICE_COUNT]; // in the two columns that the block beside reads
} Tally;

KERNEL_INLINE const Block *follow(const Layers layers, Route route) {
    return (const void *)((const char *)layers[route.layer] + route.offset);
}

KERNEL_INLINE Sources find_sources(const Layers layers, const Layer *own, size_t block, int phase) {
    return (Sources){&own->blocks[block][phase],
                     follow(layers, ROUTES[phase][NEIGHBOR_BESIDE][block]),
                     follow(layers, ROUTES[phase][NEIGHBOR_STACKED][block]),
                     follow(layers, ROUTES[phase][NEIGHBOR_DIAGONAL][block])};
}

KERNEL_INLINE void find_alive_layers(const Tile *tile, int phase, Layers layers) {
#pragma GCC unroll 3
    for (int neighbor = 0; neighbor < NEIGHBOR_COUNT; neighbor++)
        layers[neighbor] = &tile->neighbors[phase][neighbor]->alive;
    layers[NEIGHBOR_COUNT] = &tile->alive;
}

KERNEL_INLINE void tally_add(Tally *tally, size_t block, int slice, int phase, Lanes changed) {
    Lanes bit = (Lanes){0} + (uint16_t)(1U << block);
    Lanes margin = phase == 0 ? changed >> (BLOCK_SIDE - 2) : changed << (BLOCK_SIDE - 2);
    tally->anywhere[slice] |= bit & ~(Lanes)(changed == 0);
    tally->beside[slice] |= bit & ~(Lanes)(margin == 0);
}

KERNEL_INLINE Changes tally_total(const Tally *tally, int phase) {
    int last = SLICE_COUNT - 1;
    uint32_t all = lanes_merge(tally->anywhere[0] | tally->anywhere[last],
                               tally->beside[0] | tally->beside[last]);
    // The two rows that the block stacked on this one reads are one 32-bit lane.
    typedef uint32_t Pairs __attribute__((vector_size(sizeof(Lanes))));
    int slice = phase == 0 ? last : 0;
    int pair = phase == 0 ? LANE_COUNT / 2 - 1 : 0;
    uint32_t stacked = ((Pairs)tally->anywhere[slice])[pair];
    uint32_t diagonal = ((Pairs)tally->beside[slice])[pair];
    return (Changes){
        (uint16_t)all,
        {all >> 16, (uint16_t)(stacked | stacked >> 16), (uint16_t)(diagonal | diagonal >> 16)}};
}

// Stores `next` and returns where it differs from two generations ago.
KERNEL_INLINE Lanes replace_slice(Block *block, int slice, Lanes next) {
    Lanes changed = next ^ load_slice(block, slice);
    store_slice(block, slice, next);
    return changed;
}

KERNEL_INLINE Changes step_plain_tile(const Circuit *circuit, CircuitKind kind, Tile *tile,
                                      unsigned due, int phase) {
    Layers layers;
    find_alive_layers(tile, phase, layers);
    Tally tally = {0};
    do {
        size_t block = (unsigned)blocks_take(&due);
        Sources sources = find_sources(layers, &tile->alive, block, phase);
#pragma GCC unroll 2
        for (int slice = 0; slice < SLICE_COUNT; slice++) {
            Window window = load_window(sources, slice, phase);
            Lanes next = next_alive(circuit, kind, &window, phase);
            tally_add(&tally, block, slice, phase,
                      replace_slice(&tile->alive.blocks[block][!phase], slice, next));
        }
    } while (due);
    return tally_total(&tally, phase);
}

// Stores only those cells of `next` that are `inside`.
KERNEL_INLINE Lanes replace_inside(Block *block, int slice, Lanes next, Lanes inside) {
    return replace_slice(block, slice, (next & inside) | (load_slice(block, slice) & ~inside));
}

KERNEL_INLINE Lanes step_planes(Tile *tile, Layers planes[COLOR_BITS], size_t block, int slice,
                                int phase, const Window *alive, Lanes next, Lanes inside) {
    Lanes was_alive = window_center(alive, phase);
    Lanes crowded = at_least_two(window_total(alive, phase));
    Lanes changed = {0};
    for (int bit = 0; bit < COLOR_BITS; bit++) {
        Layer *own = &tile->planes[bit];
        Window window = load_window(find_sources(planes[bit], own, block, phase), slice, phase);
        Lanes plane = next_plane(&window, phase, next & was_alive, next & ~was_alive, crowded);
        changed |= replace_inside(&own->blocks[block][!phase], slice, plane, inside);
    }
    return changed;
}

// For a tile that is mixed, on a border, or both.
KERNEL_INLINE Changes step_any_tile(const Circuit *circuit, Tile *tile, unsigned due, int phase) {
    Layers layers;
    find_alive_layers(tile, phase, layers);
    Layers planes[COLOR_BITS];
    for (int bit = 0; tile->planes && bit < COLOR_BITS; bit++) {
        for (int neighbor = 0; neighbor < NEIGHBOR_COUNT; neighbor++)
            planes[bit][neighbor] = tile_plane(tile->neighbors[phase][neighbor], bit);
        planes[bit][NEIGHBOR_COUNT] = &tile->planes[bit];
    }

    Border *border = tile->border;
    Tally tally = {0};
    do {
        size_t block = (unsigned)blocks_take(&due);
        Sources sources = find_sources(layers, &tile->alive, block, phase);
#pragma GCC unroll 2
        for (int slice = 0; slice < SLICE_COUNT; slice++) {
            Window window = load_window(sources, slice, phase);
            Lanes next = next_alive(circuit, circuit->kind, &window, phase);
            Lanes inside =
                border ? load_slice(&border->inside.blocks[block][!phase], slice) : ~(Lanes){0};
            Lanes changed = replace_inside(&tile->alive.blocks[block][!phase], slice, next, inside);
            if (tile->planes)
                changed |= step_planes(tile, planes, block, slice, phase, &window, next, inside);
            if (border)
                store_slice(&border->changed[block], slice, changed);
            tally_add(&tally, block, slice, phase, changed);
        }
    } while (due);
    return tally_total(&tally, phase);
}

// Not inlined, so that the plain loop keeps its registers.
__attribute__((noinline)) static Changes step_rare_tile(const Circuit *circuit, Tile *tile,
                                                        unsigned due, int phase) {
    return phase == 0 ? step_any_tile(circuit, tile, due, 0) : step_any_tile(circuit, tile, due, 1);
}

// Fetches what the first and the last due block read, which for a lone object is all of it.
KERNEL_INLINE void prefetch_blocks(const Tile *tile, int phase) {
    unsigned due = tile_due(tile, phase);
    if (!due)
        return;
    Layers layers;
    find_alive_layers(tile, phase, layers);
    size_t ends[2] = {(size_t)__builtin_ctz(due), (size_t)(31 - __builtin_clz(due))};
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        Sources sources = find_sources(layers, &tile->alive, ends[i], phase);
        __builtin_prefetch(sources.own);
        __builtin_prefetch(sources.beside);
        __builtin_prefetch(sources.stacked);
        __builtin_prefetch(sources.diagonal);
    }
}

KERNEL_INLINE size_t step_tiles(const Batch *batch, Spill *spills, CircuitKind kind, int phase) {
    const Circuit *circuit = batch->circuit;
    Tile *const *tiles = batch->tiles;
    size_t count = batch->count;
    size_t lookahead = batch->lookahead;
    Spill *spill = spills;
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_TILE_DISTANCE < lookahead) {
            __builtin_prefetch(tiles[i + PREFETCH_TILE_DISTANCE]);
            __builtin_prefetch((const char *)tiles[i + PREFETCH_TILE_DISTANCE] + CACHE_LINE);
            if (i + PREFETCH_BLOCK_DISTANCE < count)
                prefetch_blocks(tiles[i + PREFETCH_BLOCK_DISTANCE], phase);
        }
        Tile *tile = tiles[i];
        unsigned due = tile_due(tile, phase);
        if (!due)
            continue;
        memset(tile->due[phase], 0, sizeof tile->due[phase]);

        Changes changes;
        unsigned news = 0;
        if (__builtin_expect(tile->plain, true)) {
            changes = step_plain_tile(circuit, kind, tile, due, phase);
        } else {
            changes = step_rare_tile(circuit, tile, due, phase);
            news = tile->border ? changes.anywhere : 0;
        }
        Readers readers = tile_find_readers(!phase, changes);
        tile->due[!phase][NEIGHBOR_COUNT] |= readers.own;
        tile->used[!phase] |= changes.anywhere;
        tile->stepped = true;

        // Without a branch, which would wait for the whole computation only to be mispredicted.
        *spill = (Spill){tile, readers};
        spill += (news | readers.beyond[0] | readers.beyond[1] | readers.beyond[2]) != 0;
    }
    return (size_t)(spill - spills);
}

KERNEL_INLINE size_t step_by_kind(const Batch *batch, Spill *spills, int phase) {
    switch (batch->circuit->kind) {
    case CIRCUIT_LIFE:
        return step_tiles(batch, spills, CIRCUIT_LIFE, phase);
    case CIRCUIT_POLYNOMIAL:
        return step_tiles(batch, spills, CIRCUIT_POLYNOMIAL, phase);
    default:
        return step_tiles(batch, spills, CIRCUIT_TABLE, phase);
    }
}

KERNEL_INLINE size_t step_batch(const Batch *batch, Spill *spills) {
    return batch->phase == 0 ? step_by_kind(batch, spills, 0) : step_by_kind(batch, spills, 1);
}
