// The part of every kernel that steps one block: finds its sources, stores it, and notes who reads
// what changed.
#pragma once

#include "life/kernel/kernel_cells.h"
#include "life/tiles/batch.h"

enum {
    BLOCK_STRIDE = sizeof(Layer) / TILE_BLOCKS
};

// One layer of the four tiles that a step reads: its own, beside, stacked and diagonal. A
// neighbour's address is moved, so that a source lies the same distance from its block whichever
// tile holds it.
typedef struct Quad {
    uintptr_t origins[4];
} Quad;

// Which of the four holds each block's source. A branch on that would be mispredicted.
static const uint8_t SOURCE_TILES[PHASE_COUNT][NEIGHBOR_COUNT][TILE_BLOCKS] = {
    {
        {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1},
        {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 2, 2, 2},
        {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 2, 2, 2, 3},
    },
    {
        {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0},
        {2, 2, 2, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0},
        {3, 2, 2, 2, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0},
    },
};

// The bytes that span a number of blocks, in the direction that the phase reads.
KERNEL_INLINE uintptr_t onward(int phase, uintptr_t blocks) {
    return phase == 0 ? blocks * BLOCK_STRIDE : -blocks * BLOCK_STRIDE;
}

KERNEL_INLINE Quad make_quad(const Layer *own, const Layer *beside, const Layer *stacked,
                             const Layer *diagonal, int phase) {
    return (Quad){{(uintptr_t)own, (uintptr_t)beside - onward(phase, 4),
                   (uintptr_t)stacked - onward(phase, 16),
                   (uintptr_t)diagonal - onward(phase, 20)}};
}

KERNEL_INLINE Quad alive_quad(const Tile *tile, int phase) {
    Tile *const *near = tile->neighbors[phase];
    return make_quad(&tile->alive, &near[0]->alive, &near[1]->alive, &near[2]->alive, phase);
}

// Returns `quads`, or NULL if the tile is not mixed.
KERNEL_INLINE const Quad *plane_quads(const Tile *tile, int phase, Quad quads[COLOR_BITS]) {
    Tile *const *near = tile->neighbors[phase];
    for (int bit = 0; tile->planes && bit < COLOR_BITS; bit++)
        quads[bit] = make_quad(&tile->planes[bit], tile_plane(near[0], bit),
                               tile_plane(near[1], bit), tile_plane(near[2], bit), phase);
    return tile->planes ? quads : NULL;
}

// A block, with the origin of the tile that holds each of its sources.
typedef struct BlockAddress {
    uintptr_t own, beside, stacked, diagonal;
    size_t offset; // of the block, in a layer
} BlockAddress;

KERNEL_INLINE BlockAddress find_address(const Quad *quad, size_t block, int phase) {
    const uintptr_t *origins = quad->origins;
    return (BlockAddress){origins[0], origins[SOURCE_TILES[phase][NEIGHBOR_BESIDE][block]],
                          origins[SOURCE_TILES[phase][NEIGHBOR_STACKED][block]],
                          origins[SOURCE_TILES[phase][NEIGHBOR_DIAGONAL][block]],
                          block * BLOCK_STRIDE};
}

KERNEL_INLINE Sources address_sources(BlockAddress address, int phase) {
    return (Sources){(const Block *)(address.own + address.offset) + phase,
                     (const Block *)(address.beside + address.offset + onward(phase, 1)) + phase,
                     (const Block *)(address.stacked + address.offset + onward(phase, 4)) + phase,
                     (const Block *)(address.diagonal + address.offset + onward(phase, 5)) + phase};
}

KERNEL_INLINE Block *address_target(BlockAddress address, int phase) {
    return (Block *)(address.own + address.offset) + !phase;
}

// The table has the stride of a layer, so one offset serves both.
KERNEL_INLINE const Wiring *address_wiring(BlockAddress address, const Program *program,
                                           int phase) {
    _Static_assert(sizeof(Wiring) == BLOCK_STRIDE, "the strides are equal");
    return (const void *)((const char *)program->wiring[phase] + address.offset);
}

KERNEL_INLINE Pairs load_pairs(const Readers *readers, int slice) {
    Pairs pairs;
    memcpy(&pairs, &readers[(size_t)slice * LANE_COUNT / 2], sizeof pairs);
    return pairs;
}

// Who reads the changed cells, for each pair of rows. The lanes are merged once for a whole tile.
KERNEL_INLINE Pairs find_readers(const Wiring *wiring, int slice, int phase, Lanes changed) {
    Pairs margin = (Pairs)changed & (phase == 0 ? 0xC000C000 : 0x00030003);
    return (load_pairs(wiring->row_readers, slice) & ~(Pairs)((Pairs)changed == 0)) |
           (load_pairs(wiring->margin_readers, slice) & ~(Pairs)(margin == 0));
}

// Stores `next` and returns where it differs from two generations ago.
KERNEL_INLINE Lanes replace_slice(Block *block, int slice, Lanes next) {
    Lanes changed = next ^ load_slice(block, slice);
    store_slice(block, slice, next);
    return changed;
}

// Stores only those cells of `next` that are `inside`.
KERNEL_INLINE Lanes replace_inside(Block *block, int slice, Lanes next, Lanes inside) {
    return replace_slice(block, slice, (next & inside) | (load_slice(block, slice) & ~inside));
}

// The same block in an age plane. Those follow the live cells in every tile.
KERNEL_INLINE BlockAddress age_address(BlockAddress address, int bit) {
    address.offset += (size_t)(bit + 1) * sizeof(Layer);
    return address;
}

// The part of one slice that a step is for.
typedef struct Scope {
    Lanes inside;        // the cells that it writes
    const Window *sight; // those that it reads, or NULL for all
} Scope;

KERNEL_INLINE Window limit_sight(Window window, Scope scope) {
    return scope.sight ? window_and(window, scope.sight) : window;
}

// What a step has made of one slice, but for its colours.
typedef struct Outcome {
    Window parents;  // the cells of state 1
    Lanes was, next; // dying cells included
    Lanes changed;
} Outcome;

// Stores the next ages, and leaves the live cells to the caller.
KERNEL_INLINE Outcome step_ages(const Circuit *circuit, Variant variant, BlockAddress address,
                                int slice, int phase, Scope scope) {
    Slices parents = load_slices(address_sources(address, phase), slice, phase);
    Lanes ages[AGE_BITS];
    Lanes dying = {0};
    Lanes oldest = ~(Lanes){0}; // no age is above the last, so only that one has all of its ones
    for (int bit = 0; bit < circuit->age_bits; bit++) {
        Slices plane = load_slices(address_sources(age_address(address, bit), phase), slice, phase);
#pragma GCC unroll 2
        for (int i = 0; i < 2; i++) {
            parents.own[i] &= ~plane.own[i];
            parents.beside[i] &= ~plane.beside[i];
        }
        Window window = make_window(plane, phase);
        ages[bit] = window_center(&window, phase);
        dying |= ages[bit];
        if (circuit->last_age >> bit & 1)
            oldest &= ages[bit];
    }

    Outcome outcome = {.parents = limit_sight(make_window(parents, phase), scope)};
    outcome.was = window_center(&outcome.parents, phase) | dying;
    Lanes young = next_alive(circuit, variant, &outcome.parents, phase) & ~dying;
    Lanes aging = outcome.was & ~young & ~oldest & scope.inside;
    outcome.next = young | aging;
    Lanes carry = aging;
    for (int bit = 0; bit < circuit->age_bits; bit++) {
        outcome.changed |= replace_inside(address_target(age_address(address, bit), phase), slice,
                                          (ages[bit] ^ carry) & aging, scope.inside);
        carry &= ages[bit];
    }
    return outcome;
}

KERNEL_INLINE Outcome step_states(const Circuit *circuit, Variant variant, BlockAddress address,
                                  int slice, int phase, Scope scope) {
    Outcome outcome = {0};
    if (variant.has_ages) {
        outcome = step_ages(circuit, variant, address, slice, phase, scope);
    } else {
        outcome.parents =
            limit_sight(load_window(address_sources(address, phase), slice, phase), scope);
        outcome.was = window_center(&outcome.parents, phase);
        outcome.next = next_alive(circuit, variant, &outcome.parents, phase);
    }
    outcome.changed |=
        replace_inside(address_target(address, phase), slice, outcome.next, scope.inside);
    return outcome;
}

// Each plane is loaded while the one before is computed.
KERNEL_INLINE Lanes step_planes(Variant variant, const Quad quads[COLOR_BITS], size_t block,
                                int slice, int phase, const Outcome *outcome, Scope scope) {
    Fates fates = find_fates(variant, &outcome->parents, phase, outcome->was, outcome->next);
    Lanes changed = {0};
    BlockAddress address = find_address(&quads[0], block, phase);
    Window window = load_window(address_sources(address, phase), slice, phase);
#pragma GCC unroll 4
    for (int bit = 0; bit < COLOR_BITS; bit++) {
        Window current = limit_sight(window, scope);
        Block *target = address_target(address, phase);
        if (bit + 1 < COLOR_BITS) {
            address = find_address(&quads[bit + 1], block, phase);
            window = load_window(address_sources(address, phase), slice, phase);
        }
        changed |= replace_inside(target, slice, next_plane(variant, &current, phase, fates),
                                  scope.inside);
    }
    return changed;
}

// Returns the cells that changed. `planes` is NULL unless the tile is mixed.
KERNEL_INLINE Lanes step_slice(const Circuit *circuit, Variant variant, BlockAddress address,
                               const Quad *planes, size_t block, int slice, int phase,
                               Scope scope) {
    Outcome outcome = step_states(circuit, variant, address, slice, phase, scope);
    Lanes changed = outcome.changed;
    if (planes)
        changed |= step_planes(variant, planes, block, slice, phase, &outcome, scope);
    return changed;
}

// `border` is NULL unless the tile has one. Only that and `planes` need `block`.
KERNEL_INLINE Pairs step_block(const Program *program, Variant variant, BlockAddress address,
                               const Quad *planes, Border *border, size_t block, int phase) {
    Pairs readers = {0};
#pragma GCC unroll 2
    for (int slice = 0; slice < SLICE_COUNT; slice++) {
        Lanes inside =
            border ? load_slice(&border->inside.blocks[block][!phase], slice) : ~(Lanes){0};
        Lanes changed = step_slice(&program->circuits[phase], variant, address, planes, block,
                                   slice, phase, (Scope){inside, NULL});
        if (border)
            store_slice(&border->changed[block], slice, changed);
        readers |= find_readers(address_wiring(address, program, phase), slice, phase, changed);
    }
    return readers;
}
