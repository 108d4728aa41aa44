// The kernel for x86-64 processors that have AVX2 and BMI2.
#pragma once

#include "life/hash/patch.h"
#include "life/tiles/batch.h"

KernelStep kernel_step_avx2;
KernelLeap kernel_leap_avx2;
