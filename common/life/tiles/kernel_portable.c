// The kernel for every processor.
#include "life/tiles/kernel_portable.h"

#include "life/tiles/lanes_portable.h"

#include "life/tiles/kernel_tiles.h"

size_t kernel_step_portable(const TileBatch *batch, Spill *spills) {
    return step_batch(batch, spills);
}
