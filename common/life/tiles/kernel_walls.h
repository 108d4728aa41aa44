// The part of every kernel that steps the blocks at a wall's edge. Such a block is stepped once for
// the inside of each wall and once for what is left, each time blind to all other cells.
#pragma once

#include "life/tiles/kernel_blocks.h"

// Of the 16 lines from `first` on, those from `start` that come before `end`.
KERNEL_INLINE uint16_t lines_between(int first, int start, int end) {
    uint64_t lines = (UINT64_C(1) << end) - (UINT64_C(1) << start);
    return (uint16_t)(first < 0 ? lines << -first : lines >> first);
}

// The window in which just the cells of `part` are set. That is a part of a block's sources,
// counted from their corner.
KERNEL_INLINE Window window_of_part(Rect part, int slice, int phase) {
    static const Block numbers = {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}};
    int left = (int)part.x;
    int right = (int)(part.x + part.w);
    uint16_t own = lines_between(phase == 0 ? 0 : 2, left, right);
    uint16_t beside = lines_between(phase == 0 ? BLOCK_SIDE : 2 - BLOCK_SIDE, left, right);
    Window window;
#pragma GCC unroll 3
    for (int row = 0; row < 3; row++) {
        Lanes depth = load_slice(&numbers, slice) + (uint16_t)(row - part.y);
        Lanes rows = (Lanes)(depth < (uint16_t)part.h);
        window.own[row] = rows & own;
        window.beside[row] = rows & beside;
    }
    return window;
}

// Lists the part of each wall that is among the sources, and returns how many there are.
KERNEL_INLINE size_t find_walled_parts(const Border *border, Rect sources, Rect parts[MAX_WALLS]) {
    Rect living = rect_intersect(sources, border->grid);
    size_t count = 0;
    for (uint64_t left = border->walls; left; left &= left - 1) {
        Rect part = rect_intersect(border->boundaries->walls[__builtin_ctzll(left)], living);
        if (!rect_is_empty(part))
            parts[count++] = (Rect){part.x - sources.x, part.y - sources.y, part.w, part.h};
    }
    return count;
}

KERNEL_INLINE Pairs step_block_at_walls(const Program *program, const Tile *tile, const Quad *alive,
                                        const Quad *planes, size_t block, int phase) {
    const Circuit *circuit = &program->circuits[phase];
    Border *border = tile->border;
    BlockAddress address = find_address(alive, block, phase);
    Rect parts[MAX_WALLS];
    size_t count = find_walled_parts(border, tile_block_sources(tile, (int)block, phase), parts);
    Pairs readers = {0};
    for (int slice = 0; slice < SLICE_COUNT; slice++) {
        Lanes living = load_slice(&border->inside.blocks[block][!phase], slice);
        Lanes changed = {0};
        Window outside = window_not((Window){0});
        for (size_t i = 0; i <= count; i++) {
            Window sight = i < count ? window_of_part(parts[i], slice, phase) : outside;
            outside = window_and(window_not(sight), &outside);
            Scope scope = {living & window_center(&sight, phase), &sight};
            changed |=
                step_slice(circuit, circuit->variant, address, planes, block, slice, phase, scope);
        }
        store_slice(&border->changed[block], slice, changed);
        readers |= find_readers(address_wiring(address, program, phase), slice, phase, changed);
    }
    return readers;
}

KERNEL_INLINE Readers step_phase_at_walls(const Program *program, const Tile *tile, unsigned due,
                                          int phase) {
    Quad alive = alive_quad(tile, phase);
    Quad quads[COLOR_BITS];
    const Quad *planes = plane_quads(tile, phase, quads);
    Pairs readers = {0};
    while (due)
        readers |=
            step_block_at_walls(program, tile, &alive, planes, (size_t)blocks_take(&due), phase);
    return pairs_merge(readers);
}

// Not inlined, so that a world without walls never fetches it.
__attribute__((noinline)) static Readers step_at_walls(const Program *program, const Tile *tile,
                                                       unsigned due, int phase) {
    return phase == 0 ? step_phase_at_walls(program, tile, due, 0)
                      : step_phase_at_walls(program, tile, due, 1);
}
