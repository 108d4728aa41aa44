// Copies one engine's cells into another.
#include "life/transfer.h"

#include "base/memory.h"

#include <stdlib.h>

static bool list_position(void *context, Point position, uint64_t stamp) {
    (void)stamp;
    Transfer *transfer = context;
    transfer->positions = memory_reserve(transfer->positions, &transfer->capacity,
                                         transfer->count + 1, sizeof position);
    transfer->positions[transfer->count++] = position;
    return true;
}

void transfer_begin(Transfer *transfer, Engine *from, Rect area) {
    from->ops->visit_chunks_quickly(from, rect_coarsen(area, CHUNK_SHIFT), list_position, transfer);
}

void transfer_free(Transfer *transfer) {
    free(transfer->positions);
    *transfer = (Transfer){0};
}

StepEnd transfer_run(Transfer *transfer, Engine *from, Engine *to, size_t max_bytes,
                     EffortMeter *meter) {
    while (transfer->done < transfer->count) {
        if (meter->is_spent)
            return STEP_BUDGET_SPENT;
        Point position = transfer->positions[transfer->done++];
        Chunk chunk;
        if (from->ops->read_chunk(from, 0, position, &chunk))
            to->ops->write_chunk(to, position, &chunk.alive, &chunk);
        meter_add(meter, TRANSFER_CHUNK_EFFORT);
        if (to->ops->memory_bytes(to) > max_bytes)
            return STEP_MEMORY_FULL;
    }
    transfer_free(transfer);
    return STEP_DONE;
}
