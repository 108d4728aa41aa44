// The gateway: all of the process's connections, their limits, and whose turn it is to be written
// to.
//
// It knows nothing of sockets. A transport hands it bytes, and asks for a connection's output only
// when that can be written, so nothing stale is ever queued. All calls come from one thread.
#pragma once

#include "gateway/transport.h"
#include "site/site.h"

typedef struct Gateway Gateway;
typedef struct Connection Connection;

// What it points to outlives the gateway.
typedef struct GatewayConfig {
    Site *site;
    Limiter *limiter;
    const Transport *transport;
    Clock clock;
    Log log;
    size_t max_clients;
    size_t max_bandwidth; // bytes a second; 0 for no limit on bytes or messages
} GatewayConfig;

Gateway *gateway_create(const GatewayConfig *config);
// Every connection has been disconnected by now. Takes NULL too.
void gateway_destroy(Gateway *gateway);

// Does what is due, the site's work included. Call it when the site notifies, and once the deadline
// has come. Any call to the gateway may bring that forward.
void gateway_work(Gateway *gateway);
int64_t gateway_deadline_ns(const Gateway *gateway);

// Closes every connection with 1001.
void gateway_shut_down(Gateway *gateway);

typedef enum Admission {
    ADMISSION_OK,
    ADMISSION_ADDRESS_FULL, // 429
    ADMISSION_SERVER_FULL,  // 503
} Admission;

// Whether one more connection may come from there. A refusal is counted.
Admission gateway_admit(Gateway *gateway, Address address);
// If the board is asleep, the connection waits for it to wake, and is closed if it cannot.
Connection *gateway_connect(Gateway *gateway, Hosted *board, Address address, void *socket);
// Frees the connection, whoever closed it.
void gateway_disconnect(Gateway *gateway, Connection *connection);

// The next piece of an incoming message. The gateway reassembles, limits and times them.
void gateway_receive(Connection *connection, const char *bytes, size_t length, bool last);
// Writes the connection's next fragment or close reason to `bytes`, which has room for
// FRAGMENT_BYTES. It calls want_write() if there is more, and may be called unasked.
Output gateway_next_output(Connection *connection, char *bytes);

// Plain HTTP.

// As room_authorize(), and charges the address for a request. A refusal is counted.
bool gateway_authorize(Gateway *gateway, Room *room, Address address, const char *token, Role *role,
                       Error *error);
// As room_start_download(), with Transport.exported() to follow.
void gateway_download(Gateway *gateway, Room *room, Address address, Role role, Request request,
                      void *socket);
// Appends the process's metrics, and those of the main board, as Prometheus text.
void gateway_write_metrics(Gateway *gateway, Buffer *text);
