// The gateway: all of the process's connections, their limits, and whose turn it is to be written
// to.
//
// It knows nothing of sockets. A transport hands it bytes, and asks for a connection's output only
// when that can be written, so nothing stale is ever queued. All calls come from one thread.
#pragma once

#include "gateway/backend.h"
#include "gateway/metrics.h"
#include "gateway/transport.h"

typedef struct Gateway Gateway;
typedef struct Connection Connection;

// What it points to outlives the gateway.
typedef struct GatewayConfig {
    Backend backend;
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

// Does what is due, the backend's work included. Call it when that notifies, and once the deadline
// has come. Any call to the gateway may bring that forward.
void gateway_work(Gateway *gateway);
int64_t gateway_deadline_ns(const Gateway *gateway);

// Closes every connection with 1001, now or soon. Returns how long to allow for that.
int64_t gateway_shut_down(Gateway *gateway);

// As those of its backend. The main board's name is "".
bool gateway_is_reachable(const Gateway *gateway);
bool gateway_lacks_board(const Gateway *gateway, const char *board);

typedef enum Admission {
    ADMISSION_OK,
    ADMISSION_ADDRESS_FULL, // 429
    ADMISSION_SERVER_FULL,  // 503
    ADMISSION_NO_SERVER,    // 503
} Admission;

// Whether one more connection may come from there. A refusal is counted.
Admission gateway_admit(Gateway *gateway, Address address);
// For one that has just been admitted, to a board that it does not lack.
Connection *gateway_connect(Gateway *gateway, const char *board, Address address, void *socket);
// Frees the connection, whoever closed it.
void gateway_disconnect(Connection *connection);

// The next piece of an incoming message. The gateway reassembles, limits and times them.
void gateway_receive(Connection *connection, const char *bytes, size_t length, bool last);
// Writes the connection's next fragment or close reason to `bytes`, which has room for
// FRAGMENT_BYTES. It calls want_write() if there is more, and may be called unasked.
Output gateway_next_output(Connection *connection, char *bytes);

// Plain HTTP.

// As those of its backend.
void gateway_ask(Gateway *gateway, const Query *query, const char *token, Asker asker);
void gateway_cancel(Gateway *gateway, const void *asker_context);
// Adds an answer to the metrics.
void gateway_count_answer(Gateway *gateway, QueryKind kind, const Buffer *body, const Error *error);
// Appends those of the connections, as Prometheus text.
void gateway_write_metrics(const Gateway *gateway, Buffer *text);
