// A bus carries packets between a site's server and its relays. It may lose or delay any of them,
// but never changes one. All calls come from one thread, and none blocks.
#pragma once

#include "base/buffer.h"

#include <stdbool.h>
#include <stdint.h>

// Each relay has an address of its own, which is never this.
#define SERVER_ADDRESS UINT64_C(0)

typedef struct Bus {
    void *context;
    uint64_t address; // of this end
    // Takes the packet over.
    void (*send)(void *context, uint64_t to, Buffer packet);
    // The oldest packet that has come, for the caller to free. False if there is none.
    bool (*receive)(void *context, Buffer *packet);
    // The largest that it can carry now; at least 1 KiB.
    size_t (*max_packet_bytes)(void *context);
} Bus;
