// A bus over NATS. A process has at most one.
#pragma once

#include "link/bus.h"
#include "link/nats_settings.h"
#include "system/log.h"
#include "system/wakeup.h"

typedef struct NatsBus NatsBus;

typedef struct NatsConfig {
    NatsSettings settings; // which have passed nats_settings_check()
    bool is_server;        // of the site, rather than one of its relays
    Notify notify;         // called when a packet has come
    Log log;
} NatsConfig;

// Waits for a first try at connecting, for up to two seconds. If NATS is not there, it warns and
// goes on trying. NULL if a file is wrong, if NATS refuses us, or if the site has another server.
// Its threads take over the caller's signal mask, so call net_create() first.
NatsBus *nats_bus_open(const NatsConfig *config, Error *error);
// Takes up to a second to send what waits. Takes NULL.
void nats_bus_close(NatsBus *nats);

// Valid until it is closed.
Bus nats_bus(NatsBus *nats);
