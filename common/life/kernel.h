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

// Who reads a change to one block.
typedef struct Wiring {
    // For each pair of rows: who reads a change in it, and who else if that is in the margin.
    _Alignas(CACHE_LINE) Readers row_readers[BLOCK_SIDE / 2];
    Readers margin_readers[BLOCK_SIDE / 2];
} Wiring;

// The tables that a kernel steps by.
typedef struct Program {
    Wiring wiring[PHASE_COUNT][TILE_BLOCKS]; // by the phase that is read
    Circuit circuit;
    uint64_t bit_lists[256]; // the numbers of a byte's set bits, one in each byte
    uint8_t bit_counts[256];
} Program;

void program_compile(Program *program, const Rule *rule);

typedef struct Batch {
    const Program *program;
    int phase; // the one that is read
    // The first tile. The others lie before it in phase 0 and after it in phase 1, so that in a
    // sorted list the neighbours that a tile reads have just been stepped, and are in the cache.
    Tile *const *tiles;
    size_t count;
    bool cold;     // whether the tiles are too many to stay in the cache, and worth prefetching
    size_t coming; // how many follow them in `tiles`, for the next batch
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
