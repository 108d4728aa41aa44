// The kernel for x86-64 processors that have AVX-512 with VL, BW, VBMI and VBMI2.
#include "life/kernel/kernel_avx512.h"

#include "life/kernel/lanes_avx512.h"

#include "life/hash/kernel_patch.h"
#include "life/tiles/kernel_tiles.h"

size_t kernel_step_avx512(const TileBatch *batch, Spill *spills) {
    return step_batch(batch, spills);
}

void kernel_leap_avx512(const Circuit *circuit, const Patch *patch, Block *middles) {
    leap_patch(circuit, patch, middles);
}
