// A kernel's parts take the phase and the kind of circuit as constants, and fold away around them.
#pragma once

#include <stdint.h>

#define KERNEL_INLINE static inline __attribute__((always_inline))
