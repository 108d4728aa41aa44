// The kernel for x86-64 processors that have AVX2 and BMI2.
#include "life/kernel/kernel_avx2.h"

#include "life/kernel/lanes_avx2.h"

#include "life/hash/kernel_patch.h"
#include "life/tiles/kernel_tiles.h"

size_t kernel_step_avx2(const TileBatch *batch, Spill *spills) {
    return step_batch(batch, spills);
}

void kernel_leap_avx2(const Circuit *circuit, const Patch *patch, Block *middles) {
    leap_patch(circuit, patch, middles);
}
