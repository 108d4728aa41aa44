// The kernel for every processor.
#pragma once

#include "life/tiles/batch.h"

KernelStep kernel_step_portable;
