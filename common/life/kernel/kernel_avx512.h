// The kernel for x86-64 processors that have AVX-512 with VL, BW, VBMI and VBMI2.
#pragma once

#include "life/hash/patch.h"
#include "life/tiles/batch.h"

KernelStep kernel_step_avx512;
KernelLeap kernel_leap_avx512;
