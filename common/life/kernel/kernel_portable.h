// The kernel for every processor.
#pragma once

#include "life/hash/patch.h"
#include "life/tiles/batch.h"

KernelStep kernel_step_portable;
KernelLeap kernel_leap_portable;
