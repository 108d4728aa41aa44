// The server's transport: HTTP and WebSockets in front of a hub, on the calling thread.
#pragma once

#include "hub/hub.h"
#include "net/config.h"

typedef struct Net Net;

// Raises the process's descriptor limit for so many clients, and says what it then allows.
Capacity net_reserve_descriptors(size_t max_clients);

// From now on SIGINT and SIGTERM are held for net_run(), so call it before any thread is started.
// NULL on failure.
Net *net_create(const NetConfig *config, Error *error);
void net_destroy(Net *net);

// What the hub must be created with.
const Transport *net_transport(void);
// Has hub_work() called soon. `net` is a Net, and any thread may call it.
void net_notify(void *net);

// Serves until a signal comes, then closes every connection.
void net_run(Net *net, Hub *hub);
