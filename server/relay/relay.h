// A relay: the backend of a gateway that has no site, but a link to the server that has.
//
// Without that link it fails closed: its connections are closed, and it takes no more until it has
// another. All calls come from the network thread.
#pragma once

#include "gateway/backend.h"
#include "link/bus.h"
#include "system/log.h"

typedef struct Relay Relay;

// What it points to outlives the relay.
typedef struct RelayConfig {
    Bus bus;
    Limiter *limiter;
    Clock clock;
    Log log;
    size_t max_bandwidth; // bytes a second; 0 for no limit
} RelayConfig;

Relay *relay_create(const RelayConfig *config);
// Its gateway has no connections by now. Takes NULL too.
void relay_destroy(Relay *relay);

// Its work is due when the bus notifies, too.
Backend relay_backend(Relay *relay);
