// The part of every kernel that computes cells: bit-sliced adders, rules and colours. A lanes_*.h
// comes first, and gives it `Lanes`, a vector of block rows.
#pragma once

#include "life/kernel/circuit.h"

#include <string.h>

enum {
    LANE_COUNT = sizeof(Lanes) / sizeof(uint16_t),
    SLICE_COUNT = BLOCK_SIDE / LANE_COUNT, // vectors in a block
};

// The gates of three inputs, for LANES_GATE.
#define ODD(a, b, c) ((a) ^ (b) ^ (c))
#define MAJORITY(a, b, c) (((a) & (b)) | (((a) ^ (b)) & (c)))
#define EITHER_XOR(a, b, c) (((a) | (b)) ^ (c))
#define EITHER_AND(a, b, c) (((a) | (b)) & (c))
#define UNEQUAL_AND(a, b, c) (((a) ^ (b)) & (c))
#define BOTH_XOR(a, b, c) (((a) & (b)) ^ (c))

// The four blocks that a block is computed from.
typedef struct Sources {
    const Block *own, *beside, *stacked, *diagonal;
} Sources;

// The slices of the sources that one slice is computed from: the upper and the lower of each.
typedef struct Slices {
    Lanes own[2], beside[2];
} Slices;

// The rows above, at and below each cell. The columns that `own` lacks are in `beside`.
typedef struct Window {
    Lanes own[3], beside[3];
} Window;

typedef struct Sum {
    Lanes ones, twos;
} Sum;

// A cell's live neighbours: `ones`, and two for each of `twos` that is set.
typedef struct Count {
    Lanes ones;
    Lanes twos[4];
} Count;

KERNEL_INLINE Lanes load_slice(const Block *block, int slice) {
    Lanes lanes;
    memcpy(&lanes, &block->rows[(size_t)slice * LANE_COUNT], sizeof lanes);
    return lanes;
}

KERNEL_INLINE void store_slice(Block *block, int slice, Lanes lanes) {
    memcpy(&block->rows[(size_t)slice * LANE_COUNT], &lanes, sizeof lanes);
}

KERNEL_INLINE void load_pair(const Block *block, const Block *stacked, int slice, int phase,
                             Lanes pair[2]) {
    pair[phase] = load_slice(block, slice);
    if (phase == 0)
        pair[1] = slice < SLICE_COUNT - 1 ? load_slice(block, slice + 1) : load_slice(stacked, 0);
    else
        pair[0] = slice ? load_slice(block, slice - 1) : load_slice(stacked, SLICE_COUNT - 1);
}

KERNEL_INLINE Slices load_slices(Sources sources, int slice, int phase) {
    Slices slices;
    load_pair(sources.own, sources.stacked, slice, phase, slices.own);
    load_pair(sources.beside, sources.diagonal, slice, phase, slices.beside);
    return slices;
}

KERNEL_INLINE Window make_window(Slices slices, int phase) {
    Window window;
    lanes_slide(slices.own[0], slices.own[1], phase, window.own);
    lanes_slide(slices.beside[0], slices.beside[1], phase, window.beside);
    return window;
}

KERNEL_INLINE Window load_window(Sources sources, int slice, int phase) {
    return make_window(load_slices(sources, slice, phase), phase);
}

KERNEL_INLINE Window window_and(Window window, const Window *mask) {
#pragma GCC unroll 3
    for (int row = 0; row < 3; row++) {
        window.own[row] &= mask->own[row];
        window.beside[row] &= mask->beside[row];
    }
    return window;
}

KERNEL_INLINE Window window_not(Window window) {
#pragma GCC unroll 3
    for (int row = 0; row < 3; row++) {
        window.own[row] = ~window.own[row];
        window.beside[row] = ~window.beside[row];
    }
    return window;
}

// The column left of each cell (0), at it (1) or right of it (2).
KERNEL_INLINE Lanes column(Lanes own, Lanes beside, int phase, int which) {
    int shift = phase == 0 ? which : 2 - which;
    if (shift == 0)
        return own;
    if (phase == 0)
        return shift == 1 ? LANES_SHIFT_RIGHT(own, beside, 1) : LANES_SHIFT_RIGHT(own, beside, 2);
    return shift == 1 ? LANES_SHIFT_LEFT(own, beside, 1) : LANES_SHIFT_LEFT(own, beside, 2);
}

// The neighbour at (dx, dy) from each cell.
KERNEL_INLINE Lanes window_at(const Window *window, int phase, int dx, int dy) {
    return column(window->own[dy + 1], window->beside[dy + 1], phase, dx + 1);
}

KERNEL_INLINE Lanes window_center(const Window *window, int phase) {
    return window_at(window, phase, 0, 0);
}

KERNEL_INLINE Sum add_two(Lanes a, Lanes b) {
    return (Sum){a ^ b, a & b};
}

// With gates of two inputs, it shares those of add_two(a, b).
KERNEL_INLINE Sum add_three(Lanes a, Lanes b, Lanes c) {
    return (Sum){LANES_GATE(ODD, a, b, c), LANES_GATE(MAJORITY, a, b, c)};
}

KERNEL_INLINE Sum sum_column(Sum own, Sum beside, int phase, int which) {
    return (Sum){column(own.ones, beside.ones, phase, which),
                 column(own.twos, beside.twos, phase, which)};
}

// Each column is added once. Its ends serve the cell between them, and the whole of it serves the
// cells to the left and right.
KERNEL_INLINE Count count_moore(const Window *window, int phase) {
    Sum own_ends = add_two(window->own[0], window->own[2]);
    Sum beside_ends = add_two(window->beside[0], window->beside[2]);
    Sum own = add_three(window->own[0], window->own[2], window->own[1]);
    Sum beside = add_three(window->beside[0], window->beside[2], window->beside[1]);

    Sum left = sum_column(own, beside, phase, 0);
    Sum middle = sum_column(own_ends, beside_ends, phase, 1);
    Sum right = sum_column(own, beside, phase, 2);
    Sum ones = add_three(left.ones, right.ones, middle.ones);
    return (Count){ones.ones, {left.twos, right.twos, middle.twos, ones.twos}};
}

KERNEL_INLINE Count count_hexagonal(const Window *window, int phase) {
    Sum before = add_three(window_at(window, phase, -1, -1), window_at(window, phase, 0, -1),
                           window_at(window, phase, -1, 0));
    Sum after = add_three(window_at(window, phase, 1, 0), window_at(window, phase, 0, 1),
                          window_at(window, phase, 1, 1));
    Sum ones = add_two(before.ones, after.ones);
    return (Count){ones.ones, {before.twos, after.twos, ones.twos}};
}

KERNEL_INLINE Count count_von_neumann(const Window *window, int phase) {
    Sum ends = add_two(window_at(window, phase, 0, -1), window_at(window, phase, 0, 1));
    Sum ones =
        add_three(window_at(window, phase, -1, 0), window_at(window, phase, 1, 0), ends.ones);
    return (Count){ones.ones, {ends.twos, ones.twos}};
}

KERNEL_INLINE Count count_neighbors(Variant variant, const Window *window, int phase) {
    if (variant.neighborhood == NEIGHBORHOOD_MOORE)
        return count_moore(window, phase);
    return variant.neighborhood == NEIGHBORHOOD_HEXAGONAL ? count_hexagonal(window, phase)
                                                          : count_von_neumann(window, phase);
}

// Exactly one two, and then a one or a live cell: 9 gates after the count's 10.
KERNEL_INLINE Lanes apply_life(Count count, Lanes alive) {
    const Lanes *twos = count.twos;
    Lanes in_one_pair = LANES_GATE(EITHER_XOR, twos[0], twos[1], twos[2] | twos[3]);
    Lanes odd_of_three = LANES_GATE(ODD, twos[0], twos[1], twos[2]);
    Lanes one_two = LANES_GATE(UNEQUAL_AND, odd_of_three, twos[3], in_one_pair);
    return LANES_GATE(EITHER_AND, count.ones, alive, one_two);
}

KERNEL_INLINE Lanes evaluate(const Block terms[TERM_COUNT], const Lanes bits[4]) {
    Lanes pairs[4];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        pairs[i] = LANES_GATE(BOTH_XOR, bits[0], load_slice(&terms[2 * i + 1], 0),
                              load_slice(&terms[2 * i], 0));
    Lanes low = LANES_GATE(BOTH_XOR, bits[1], pairs[1], pairs[0]);
    Lanes high = LANES_GATE(BOTH_XOR, bits[1], pairs[3], pairs[2]);
    return LANES_GATE(BOTH_XOR, bits[3], load_slice(&terms[8], 0),
                      LANES_GATE(BOTH_XOR, bits[2], high, low));
}

KERNEL_INLINE Lanes apply_polynomial(const Circuit *circuit, Count count, Lanes alive) {
    Sum three = add_three(count.twos[0], count.twos[1], count.twos[2]);
    Sum twos = add_two(three.ones, count.twos[3]);
    Sum fours = add_two(three.twos, twos.twos);
    Lanes bits[4] = {count.ones, twos.ones, fours.ones, fours.twos};
    return evaluate(circuit->terms[0], bits) ^ (alive & evaluate(circuit->terms[1], bits));
}

KERNEL_INLINE Lanes apply_table(const Circuit *circuit, const Window *window, int phase) {
    Lanes cells[3][3];
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++)
        cells[i / 3][i % 3] = window_at(window, phase, i % 3 - 1, i / 3 - 1);
    return lanes_look_up(&circuit->table, cells);
}

KERNEL_INLINE Lanes next_alive(const Circuit *circuit, Variant variant, const Window *window,
                               int phase) {
    if (variant.kind == CIRCUIT_TABLE)
        return apply_table(circuit, window, phase);
    Count count = count_neighbors(variant, window, phase);
    Lanes alive = window_center(window, phase);
    return variant.kind == CIRCUIT_LIFE ? apply_life(count, alive)
                                        : apply_polynomial(circuit, count, alive);
}

KERNEL_INLINE Lanes at_least_two(Count count) {
    return count.twos[0] | count.twos[1] | count.twos[2] | count.twos[3];
}

// What colour needs to know of a step.
typedef struct Fates {
    const Window *parents; // the cells of state 1
    Lanes survivors;       // which keep their colour, as dying cells do
    Lanes born;
    Lanes lonely; // with one live neighbour at most; never born in Life
} Fates;

// `was` and `next` include dying cells.
KERNEL_INLINE Fates find_fates(Variant variant, const Window *parents, int phase, Lanes was,
                               Lanes next) {
    Lanes lonely = variant.kind == CIRCUIT_LIFE
                       ? (Lanes){0}
                       : ~at_least_two(count_neighbors(variant, parents, phase));
    return (Fates){parents, next & was, next & ~was, lonely};
}

KERNEL_INLINE Lanes next_plane(Variant variant, const Window *plane, int phase, Fates fates) {
    Window givers = variant.has_ages ? window_and(*plane, fates.parents) : *plane;
    Count count = count_neighbors(variant, &givers, phase);
    Lanes inherited = at_least_two(count) | (count.ones & fates.lonely);
    return (fates.survivors & window_center(plane, phase)) | (fates.born & inherited);
}
