// The part of every kernel that computes cells: bit-sliced adders, rules and colours. A lanes_*.h
// comes first, and gives it `Lanes`, a vector of block rows.
#pragma once

#include <string.h>

enum {
    LANE_COUNT = sizeof(Lanes) / sizeof(uint16_t),
    SLICE_COUNT = BLOCK_SIDE / LANE_COUNT, // vectors in a block
};

// The four blocks that a block is computed from.
typedef struct Sources {
    const Block *own, *beside, *stacked, *diagonal;
} Sources;

// The rows above, at and below each cell. The columns that `own` lacks are in `beside`.
typedef struct Window {
    Lanes own[3], beside[3];
} Window;

typedef struct Sum {
    Lanes ones, twos;
} Sum;

// The live cells among each 3x3: ones + 2 * (carry + twos) + 4 * fours.
typedef struct Total {
    Lanes ones, carry, twos, fours;
} Total;

KERNEL_INLINE Lanes load_slice(const Block *block, int slice) {
    Lanes lanes;
    memcpy(&lanes, &block->rows[(size_t)slice * LANE_COUNT], sizeof lanes);
    return lanes;
}

KERNEL_INLINE void store_slice(Block *block, int slice, Lanes lanes) {
    memcpy(&block->rows[(size_t)slice * LANE_COUNT], &lanes, sizeof lanes);
}

KERNEL_INLINE void load_rows(const Block *block, const Block *stacked, int slice, int phase,
                             Lanes rows[3]) {
    Lanes here = load_slice(block, slice);
    if (phase == 0) {
        bool last = slice == SLICE_COUNT - 1;
        lanes_slide(here, last ? load_slice(stacked, 0) : load_slice(block, slice + 1), 0, rows);
    } else {
        Lanes above = slice ? load_slice(block, slice - 1) : load_slice(stacked, SLICE_COUNT - 1);
        lanes_slide(above, here, 1, rows);
    }
}

KERNEL_INLINE Window load_window(Sources sources, int slice, int phase) {
    Window window;
    load_rows(sources.own, sources.stacked, slice, phase, window.own);
    load_rows(sources.beside, sources.diagonal, slice, phase, window.beside);
    return window;
}

// The column left of each cell (0), at it (1) or right of it (2).
KERNEL_INLINE Lanes column(Lanes own, Lanes beside, int phase, int which) {
    int shift = phase == 0 ? which : 2 - which;
    if (shift == 0)
        return own;
    if (phase == 0)
        return own >> shift | beside << (BLOCK_SIDE - shift);
    return own << shift | beside >> (BLOCK_SIDE - shift);
}

KERNEL_INLINE Lanes window_center(const Window *window, int phase) {
    return column(window->own[1], window->beside[1], phase, 1);
}

KERNEL_INLINE Sum add(Lanes a, Lanes b, Lanes c) {
    Lanes odd = a ^ b;
    return (Sum){odd ^ c, (a & b) | (odd & c)};
}

KERNEL_INLINE Sum add_columns(Lanes own, Lanes beside, int phase) {
    return add(column(own, beside, phase, 0), column(own, beside, phase, 1),
               column(own, beside, phase, 2));
}

// Each column of three is added once, and serves the three cells around it.
KERNEL_INLINE Total window_total(const Window *window, int phase) {
    Sum own = add(window->own[0], window->own[1], window->own[2]);
    Sum beside = add(window->beside[0], window->beside[1], window->beside[2]);
    Sum low = add_columns(own.ones, beside.ones, phase);
    Sum high = add_columns(own.twos, beside.twos, phase);
    return (Total){low.ones, low.twos, high.ones, high.twos};
}

// A total of 3, or of 4 around a live cell.
KERNEL_INLINE Lanes apply_life(Total total, Lanes alive) {
    Lanes two_to_five = total.fours ^ (total.carry | total.twos);
    Lanes two_or_five = total.ones ^ total.carry ^ total.twos;
    return two_to_five & ~two_or_five & (total.ones | alive);
}

KERNEL_INLINE Lanes evaluate(const Block terms[TOTAL_COUNT], const Lanes bits[4]) {
    Lanes pairs[TOTAL_COUNT / 2];
#pragma GCC unroll 5
    for (size_t i = 0; i < TOTAL_COUNT / 2; i++)
        pairs[i] = load_slice(&terms[2 * i], 0) ^ (bits[0] & load_slice(&terms[2 * i + 1], 0));
    return pairs[0] ^ (bits[1] & pairs[1]) ^ (bits[2] & (pairs[2] ^ (bits[1] & pairs[3]))) ^
           (bits[3] & pairs[4]);
}

KERNEL_INLINE Lanes apply_polynomial(const Circuit *circuit, Total total, Lanes alive) {
    Lanes carry = total.carry & total.twos;
    Lanes bits[4] = {total.ones, total.carry ^ total.twos, total.fours ^ carry,
                     total.fours & carry};
    return evaluate(circuit->terms[0], bits) ^ (alive & evaluate(circuit->terms[1], bits));
}

KERNEL_INLINE Lanes apply_table(const Circuit *circuit, const Window *window, int phase) {
    Lanes cells[3][3];
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++)
        cells[i / 3][i % 3] = column(window->own[i / 3], window->beside[i / 3], phase, i % 3);
    return lanes_look_up(circuit->table, cells);
}

KERNEL_INLINE Lanes next_alive(const Circuit *circuit, CircuitKind kind, const Window *window,
                               int phase) {
    if (kind == CIRCUIT_TABLE)
        return apply_table(circuit, window, phase);
    Total total = window_total(window, phase);
    Lanes alive = window_center(window, phase);
    return kind == CIRCUIT_LIFE ? apply_life(total, alive)
                                : apply_polynomial(circuit, total, alive);
}

KERNEL_INLINE Lanes at_least_two(Total total) {
    return total.carry | total.twos | total.fours;
}

// One colour bit of the cells that live on or are born. `crowded` is where two or more were alive.
KERNEL_INLINE Lanes next_plane(const Window *plane, int phase, Lanes survivors, Lanes born,
                               Lanes crowded) {
    Total total = window_total(plane, phase);
    Lanes inherited = at_least_two(total) | (total.ones & ~crowded);
    return (survivors & window_center(plane, phase)) | (born & inherited);
}
