// Finds the kernels that this processor can run, and prepares their tables.
#include "life/kernel.h"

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

void program_compile(Program *program, const Rule *rule) {
    circuit_compile(&program->circuit, rule);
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

size_t kernel_list(Kernel kernels[KERNEL_LIMIT]) {
    size_t count = 0;
#ifdef LIFEBOARD_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2"))
        kernels[count++] = (Kernel){"avx2", kernel_step_avx2};
#endif
    kernels[count++] = (Kernel){"portable", kernel_step_portable};
    return count;
}
