// Compiles the tables that a kernel steps by.
#include "life/tiles/program.h"

static Wiring wire_block(int block, int written) {
    Wiring wiring;
    for (int pair = 0; pair < BLOCK_SIDE / 2; pair++) {
        wiring.row_readers[pair] = 1U << block;
        wiring.margin_readers[pair] = tile_margin_reader(block, written, NEIGHBOR_BESIDE);
    }
    int margin = written == 0 ? 0 : BLOCK_SIDE / 2 - 1;
    wiring.row_readers[margin] |= tile_margin_reader(block, written, NEIGHBOR_STACKED);
    wiring.margin_readers[margin] |= tile_margin_reader(block, written, NEIGHBOR_DIAGONAL);
    return wiring;
}

void program_compile(Program *program, const Rule *rule, int even_phase) {
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        circuit_compile(&program->circuits[phase], rule, phase ^ even_phase);
    program->bit_lists[0] = program->bit_counts[0] = 0;
    for (unsigned byte = 1; byte < 256; byte++) {
        unsigned rest = byte & (byte - 1);
        program->bit_lists[byte] = program->bit_lists[rest] << 8 | (unsigned)__builtin_ctz(byte);
        program->bit_counts[byte] = program->bit_counts[rest] + 1;
    }
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        for (int block = 0; block < TILE_BLOCKS; block++)
            program->wiring[phase][block] = wire_block(block, !phase);
}
