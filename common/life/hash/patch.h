// A patch of 32x32 cells: what a kernel is given at the bottom of a leap.
#pragma once

#include "life/kernel/circuit.h"

enum {
    PATCH_BLOCKS = 4,          // in reading order
    PATCH_MAX_GENERATIONS = 8, // after which only the middle 16x16 cells are known
};

typedef struct Patch {
    // The live cells, and then as many colour planes as have to be stepped.
    const Block *layers[1 + COLOR_BITS][PATCH_BLOCKS];
    int layer_count;
    int generations;
} Patch;

// Writes what the middle of each layer comes to.
typedef void KernelLeap(const Circuit *circuit, const Patch *patch, Block *middles);
