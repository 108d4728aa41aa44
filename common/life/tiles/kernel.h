// A kernel: the code that steps tiles, built once for each instruction set.
#pragma once

#include "life/tiles/batch.h"

typedef struct Kernel {
    const char *name;
    KernelStep *step;
} Kernel;

enum {
    KERNEL_LIMIT = 2
};

// Those that this processor can run, fastest first. Returns how many.
size_t kernel_list(Kernel kernels[KERNEL_LIMIT]);
