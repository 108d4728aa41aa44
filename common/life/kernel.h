// A kernel: the code that steps tiles, built once for each instruction set.
#pragma once

#include "life/circuit.h"
#include "life/tile.h"

// A kernel's parts take the phase and the kind of circuit as constants, and fold away around them.
#define KERNEL_INLINE static inline __attribute__((always_inline))

enum {
    BATCH_TILES = 64, // the most that a kernel takes at once
};

// A stepped tile that has news for its neighbours, or for the far side of a torus.
typedef struct Spill {
    Tile *tile;
    Readers readers;
} Spill;

typedef struct Batch {
    const Circuit *circuit;
    int phase; // the one that is read
    Tile *const *tiles;
    size_t count;
    size_t lookahead; // how many tiles may be read from `tiles` to prefetch; 0 for no prefetching
} Batch;

// Computes the tiles' due blocks, and makes due those of their own blocks that read what changed.
// It writes to no other tile. Returns the number of spills; there must be room for one a tile.
typedef size_t KernelStep(const Batch *batch, Spill *spills);

typedef struct Kernel {
    const char *name;
    KernelStep *step;
} Kernel;

enum {
    KERNEL_LIMIT = 2
};

// Those that this processor can run, fastest first. Returns how many.
size_t kernel_list(Kernel kernels[KERNEL_LIMIT]);

KernelStep kernel_step_avx2;
KernelStep kernel_step_portable;
