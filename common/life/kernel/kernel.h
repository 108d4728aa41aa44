// A kernel: the code that steps cells for both engines, built once for each instruction set.
#pragma once

#include "life/hash/patch.h"
#include "life/tiles/batch.h"

typedef struct Kernel {
    const char *name;
    KernelStep *step;
    KernelLeap *leap;
} Kernel;

enum {
    KERNEL_LIMIT = 3
};

// Those that this processor can run, fastest first. Returns how many.
size_t kernel_list(Kernel kernels[KERNEL_LIMIT]);
// The name is one of theirs, or NULL for the fastest.
Kernel kernel_find(const char *name);
