// The kernel for x86-64 processors that have AVX2 and BMI2.
#include "life/lanes_avx2.h"

#include "life/kernel_tiles.h"

size_t kernel_step_avx2(const Batch *batch, Spill *spills) {
    return step_batch(batch, spills);
}
