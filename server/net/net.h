// The server's transport: HTTP and WebSockets in front of a hub, on the calling thread.
#pragma once

#include "hub/hub.h"
#include "net/ip.h"
#include "net/listener.h"
#include "net/url.h"

typedef struct Net Net;

// How the descriptors that the process may open are shared out.
typedef struct Capacity {
    size_t clients;
    size_t http_sockets; // handshakes included
} Capacity;

// What it points to outlives the net.
typedef struct NetConfig {
    const Listener *listener;
    const char *tls_cert, *tls_key; // paths, or both NULL
    Capacity capacity;
    size_t max_per_address; // the hub's limit, from which that on HTTP sockets follows
    int64_t http_timeout_ns;
    int64_t ping_interval_ns;

    bool allow_any_origin;
    const Url *origins;
    size_t origin_count;
    const IpRange *proxies;
    size_t proxy_count;

    Clock clock; // the system's
    Log log;
} NetConfig;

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
