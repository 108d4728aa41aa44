// Finds the kernels that this processor can run.
#include "life/kernel/kernel.h"

#include "life/kernel/kernel_avx2.h"
#include "life/kernel/kernel_avx512.h"
#include "life/kernel/kernel_portable.h"

#include <assert.h>
#include <string.h>

size_t kernel_list(Kernel kernels[KERNEL_LIMIT]) {
    size_t count = 0;
#ifdef LIFEBOARD_X86_KERNELS
    bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2");
    if (has_avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi") &&
        __builtin_cpu_supports("avx512vbmi2"))
        kernels[count++] = (Kernel){"avx512", kernel_step_avx512, kernel_leap_avx512};
    if (has_avx2)
        kernels[count++] = (Kernel){"avx2", kernel_step_avx2, kernel_leap_avx2};
#endif
    kernels[count++] = (Kernel){"portable", kernel_step_portable, kernel_leap_portable};
    return count;
}

Kernel kernel_find(const char *name) {
    Kernel kernels[KERNEL_LIMIT];
    size_t count = kernel_list(kernels);
    size_t i = 0;
    while (name && i < count && strcmp(kernels[i].name, name) != 0)
        i++;
    assert(i < count);
    return kernels[i];
}
