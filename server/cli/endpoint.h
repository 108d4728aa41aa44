// What `serve` and `relay` both set up: the log, the listening sockets, the network and NATS.
#pragma once

#include "cli/endpoint_options.h"
#include "link/nats.h"
#include "net/net.h"

// Starts as {0}, and stays where it is.
typedef struct Endpoint {
    EndpointSettings *settings;
    Log log;
    Url origins[MAX_LIST_ITEMS + 1]; // and the public URL
    IpRange proxies[MAX_LIST_ITEMS];
    NetConfig net_config;
    Listener listener;
    Net *net;
    NatsBus *nats; // NULL without --nats
} Endpoint;

// Makes the checks whose failure is wrong usage. The settings outlive the endpoint.
bool endpoint_configure(Endpoint *endpoint, EndpointSettings *settings, Error *error);
// Opens the port, and notes in the settings which it is. Descriptors are kept for so many boards.
bool endpoint_listen(Endpoint *endpoint, Limiter *limiter, size_t max_boards, Error *error);
// Does nothing without --nats.
bool endpoint_join_nats(Endpoint *endpoint, bool is_server, Error *error);
Gateway *endpoint_create_gateway(const Endpoint *endpoint, Backend backend);
// Warns if the limit on open files allows fewer clients than were asked for.
void endpoint_log_capacity(const Endpoint *endpoint);
// For whatever has been opened.
void endpoint_close(Endpoint *endpoint);
