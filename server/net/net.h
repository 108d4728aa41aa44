// The server's transport: HTTP and WebSockets in front of a gateway, on the calling thread.
#pragma once

#include "gateway/gateway.h"
#include "net/config.h"
#include "relay/origin.h"

typedef struct Net Net;

// Raises the process's descriptor limit for so many clients and boards, and says what it then
// allows.
Capacity net_reserve_descriptors(size_t max_clients, size_t max_boards);

// From now on SIGINT and SIGTERM are held for net_run(), so call it before any thread is started.
// NULL on failure.
Net *net_create(const NetConfig *config, Error *error);
void net_destroy(Net *net);

// What the gateway must be created with.
const Transport *net_transport(void);
// It has gateway_work() called soon.
Notify net_notify(Net *net);

// Serves until a signal comes, then closes every connection. `origin` may be NULL.
void net_run(Net *net, Gateway *gateway, Origin *origin);
// Does the gateway's work without serving, until its backend is reachable or the time is up.
void net_await_backend(Net *net, Gateway *gateway, int64_t duration_ns);
