// A queue of packets is a list.
#include "link/packet_queue.h"

#include "base/memory.h"
#include "system/limits.h"

#include <stdlib.h>

// As much as nats-server holds for a subscriber before it cuts that one off.
#define MAX_QUEUE_BYTES (64 * MIB)

typedef struct QueuedPacket {
    struct QueuedPacket *next;
    uint64_t address;
    Buffer packet;
} QueuedPacket;

static size_t memory_for(const Buffer *packet) {
    return sizeof(QueuedPacket) + packet->capacity;
}

void packet_queue_push(PacketQueue *queue, uint64_t address, Buffer packet) {
    if (queue->bytes + memory_for(&packet) > MAX_QUEUE_BYTES) {
        buffer_free(&packet);
        return;
    }
    QueuedPacket *queued = memory_alloc(sizeof *queued);
    *queued = (QueuedPacket){.address = address, .packet = packet};
    *(queue->first ? &queue->last->next : &queue->first) = queued;
    queue->last = queued;
    queue->bytes += memory_for(&packet);
}

bool packet_queue_pop(PacketQueue *queue, uint64_t *address, Buffer *packet) {
    QueuedPacket *queued = queue->first;
    if (!queued)
        return false;
    queue->first = queued->next;
    queue->bytes -= memory_for(&queued->packet);
    *address = queued->address;
    *packet = queued->packet;
    free(queued);
    return true;
}

void packet_queue_clear(PacketQueue *queue) {
    uint64_t address;
    Buffer packet;
    while (packet_queue_pop(queue, &address, &packet))
        buffer_free(&packet);
}
