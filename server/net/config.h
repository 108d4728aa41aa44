// The settings of the server's transport.
#pragma once

#include "net/ip.h"
#include "net/listener.h"
#include "net/url.h"
#include "system/clock.h"
#include "system/limiter.h"
#include "system/log.h"

// How the descriptors that the process may open are shared out.
typedef struct Capacity {
    size_t clients;
    size_t http_sockets; // handshakes included
    size_t boards;       // that are awake, besides the main one
} Capacity;

// What it points to outlives the net.
typedef struct NetConfig {
    const Listener *listener;
    const char *tls_cert, *tls_key; // paths, or both NULL
    Capacity capacity;
    Limiter *limiter;
    int64_t http_timeout_ns;
    int64_t ping_interval_ns;

    const Url *public_url; // of the main board, or NULL
    bool allow_any_origin;
    const Url *origins;
    size_t origin_count;
    const IpRange *proxies;
    size_t proxy_count;

    Clock clock; // the system's
    Log log;
} NetConfig;
