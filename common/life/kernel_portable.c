// The kernel for every processor.
#include "life/lanes_portable.h"

#include "life/kernel_tiles.h"

size_t kernel_step_portable(const Batch *batch, Spill *spills) {
    return step_batch(batch, spills);
}
