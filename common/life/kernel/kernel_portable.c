// The kernel for every processor.
#include "life/kernel/kernel_portable.h"

#include "life/kernel/lanes_portable.h"

#include "life/hash/kernel_patch.h"
#include "life/tiles/kernel_tiles.h"

size_t kernel_step_portable(const TileBatch *batch, Spill *spills) {
    return step_batch(batch, spills);
}

void kernel_leap_portable(const Circuit *circuit, const Patch *patch, Block *middles) {
    leap_patch(circuit, patch, middles);
}
