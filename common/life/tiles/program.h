// A program: the tables that a kernel steps by, compiled from a rule.
#pragma once

#include "life/kernel/circuit.h"
#include "life/tiles/tile.h"

// Who reads a change to one block.
typedef struct Wiring {
    // For each pair of rows: who reads a change in it, and who else if that is in the margin.
    _Alignas(CACHE_LINE) Readers row_readers[BLOCK_SIDE / 2];
    Readers margin_readers[BLOCK_SIDE / 2];
} Wiring;

typedef struct Program {
    Wiring wiring[PHASE_COUNT][TILE_BLOCKS]; // by the phase that is read
    Circuit circuits[PHASE_COUNT];           // likewise
    uint64_t bit_lists[256];                 // the numbers of a byte's set bits, one in each byte
    uint8_t bit_counts[256];
} Program;

// `even_phase` is the one that holds the even generations.
void program_compile(Program *program, const Rule *rule, int even_phase);
