// A queue of packets, which drops those that it has no room for.
#pragma once

#include "base/buffer.h"

#include <stdbool.h>

// Starts as {0}.
typedef struct PacketQueue {
    struct QueuedPacket *first, *last;
    size_t bytes; // of memory
} PacketQueue;

// Takes the packet over.
void packet_queue_push(PacketQueue *queue, uint64_t address, Buffer packet);
// The oldest, for the caller to free. False if there is none.
bool packet_queue_pop(PacketQueue *queue, uint64_t *address, Buffer *packet);
void packet_queue_clear(PacketQueue *queue);
