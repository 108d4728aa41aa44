// Finds the kernels that this processor can run.
#include "life/tiles/kernel.h"

#include "life/tiles/kernel_avx2.h"
#include "life/tiles/kernel_portable.h"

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
