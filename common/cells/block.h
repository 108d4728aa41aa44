// A block: 16x16 cells, which fill one AVX2 register. It is the unit that is stepped or sleeps.
#pragma once

#include "cells/chunk.h"

enum {
    BLOCK_SHIFT = 4,
    BLOCK_SIDE = 1 << BLOCK_SHIFT,
};

// Bit x of rows[y], the lowest bit leftmost.
typedef union Block {
    uint16_t rows[BLOCK_SIDE];
    uint64_t words[BLOCK_SIDE / 4];
} Block;

static inline bool block_is_empty(const Block *block) {
    return !(block->words[0] | block->words[1] | block->words[2] | block->words[3]);
}

static inline Block block_and(const Block *a, const Block *b) {
    Block both;
    for (int y = 0; y < BLOCK_SIDE; y++)
        both.rows[y] = a->rows[y] & b->rows[y];
    return both;
}

// Those cells of the block with its top left at `corner` that lie in `area`.
static inline Block block_from_rect(Point corner, Rect area) {
    Rect part = rect_intersect((Rect){corner.x, corner.y, BLOCK_SIDE, BLOCK_SIDE}, area);
    Block block = {0};
    for (int64_t y = part.y; y < part.y + part.h; y++)
        block.rows[y - corner.y] = (uint16_t)(((1U << part.w) - 1) << (part.x - corner.x));
    return block;
}

// Baseline x86-64 has no instruction for this, and four words share the last steps.
static inline int block_count(const Block *block) {
    uint64_t bytes = 0;
    for (int i = 0; i < 4; i++) {
        uint64_t pairs = block->words[i] - (block->words[i] >> 1 & 0x5555555555555555);
        uint64_t nibbles = (pairs & 0x3333333333333333) + (pairs >> 2 & 0x3333333333333333);
        bytes += (nibbles + (nibbles >> 4)) & 0x0F0F0F0F0F0F0F0F;
    }
    uint64_t halfwords = (bytes + (bytes >> 8)) & 0x00FF00FF00FF00FF;
    return (int)(halfwords * 0x0001000100010001 >> 48);
}
