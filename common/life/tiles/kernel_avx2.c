// The kernel for x86-64 processors that have AVX2 and BMI2.
#include "life/tiles/kernel_avx2.h"

#include "life/tiles/lanes_avx2.h"

#include "life/tiles/kernel_tiles.h"

size_t kernel_step_avx2(const TileBatch *batch, Spill *spills) {
    return step_batch(batch, spills);
}
