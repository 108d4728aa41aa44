// Joins each connection's sender to its session.
#include "gateway/gateway.h"

#include "base/memory.h"
#include "gateway/sender.h"

#include <stdlib.h>

struct Gateway {
    GatewayConfig config;
    Counters counters;
    Senders *senders;
    size_t connection_count;
};

struct Connection {
    Gateway *gateway;
    Sender *sender;
    void *session;
    Address address;
};

Gateway *gateway_create(const GatewayConfig *config) {
    Gateway *gateway = memory_alloc(sizeof *gateway);
    gateway->config = *config;
    gateway->senders = senders_create(&(SendersConfig){
        .transport = *config->transport,
        .counters = &gateway->counters,
        .clock = config->clock,
        .log = config->log,
        .max_bandwidth = config->max_bandwidth,
    });
    return gateway;
}

void gateway_destroy(Gateway *gateway) {
    if (!gateway)
        return;
    senders_destroy(gateway->senders);
    free(gateway);
}

void gateway_work(Gateway *gateway) {
    const Backend *backend = &gateway->config.backend;
    backend->work(backend->context);
    senders_work(gateway->senders);
}

int64_t gateway_deadline_ns(const Gateway *gateway) {
    const Backend *backend = &gateway->config.backend;
    return number_min(backend->deadline_ns(backend->context),
                      senders_deadline_ns(gateway->senders));
}

int64_t gateway_shut_down(Gateway *gateway) {
    const Backend *backend = &gateway->config.backend;
    if (backend->drain) {
        backend->drain(backend->context);
        return DRAIN_NS + GOODBYE_NS;
    }
    senders_close_all(gateway->senders, CLOSE_SHUTDOWN, "the server is shutting down");
    return GOODBYE_NS;
}

// Connections

bool gateway_is_reachable(const Gateway *gateway) {
    return gateway->config.backend.is_reachable(gateway->config.backend.context);
}

bool gateway_lacks_board(const Gateway *gateway, const char *board) {
    return gateway->config.backend.lacks_board(gateway->config.backend.context, board);
}

Admission gateway_admit(Gateway *gateway, Address address) {
    Admission admission = ADMISSION_OK;
    if (!gateway_is_reachable(gateway))
        admission = ADMISSION_NO_SERVER;
    else if (gateway->connection_count >= gateway->config.max_clients)
        admission = ADMISSION_SERVER_FULL;
    else if (!limiter_has_room(gateway->config.limiter, GAUGE_CONNECTIONS, address, 1))
        admission = ADMISSION_ADDRESS_FULL;
    gateway->counters.refused_connections += admission != ADMISSION_OK;
    return admission;
}

Connection *gateway_connect(Gateway *gateway, const char *board, Address address, void *socket) {
    const Backend *backend = &gateway->config.backend;
    gateway->connection_count++;
    limiter_hold(gateway->config.limiter, GAUGE_CONNECTIONS, address, 1);
    Sender *sender = sender_create(gateway->senders, socket, address);
    void *session = backend->open(backend->context, board, address, sender_peer(), sender);
    return memory_copy(&(Connection){gateway, sender, session, address}, sizeof(Connection));
}

void gateway_disconnect(Connection *connection) {
    Gateway *gateway = connection->gateway;
    const Backend *backend = &gateway->config.backend;
    gateway->connection_count--;
    limiter_hold(gateway->config.limiter, GAUGE_CONNECTIONS, connection->address, -1);
    backend->end(connection->session);
    // Coming and going would be a way round the limit, so a debt left behind slows the address.
    size_t owed_bytes = sender_destroy(connection->sender);
    if (owed_bytes > 0)
        backend->charge(backend->context, connection->address, owed_bytes);
    free(connection);
}

void gateway_receive(Connection *connection, const char *bytes, size_t length, bool last) {
    Gateway *gateway = connection->gateway;
    gateway->counters.received_bytes += (int64_t)length;
    gateway->config.backend.take(connection->session, (Piece){bytes, length, last});
}

Output gateway_next_output(Connection *connection, char *bytes) {
    return sender_next_output(connection->sender, bytes);
}

// Plain HTTP

void gateway_ask(Gateway *gateway, const Query *query, const char *token, Asker asker) {
    gateway->config.backend.ask(gateway->config.backend.context, query, token, asker);
}

void gateway_cancel(Gateway *gateway, const void *asker_context) {
    gateway->config.backend.cancel(gateway->config.backend.context, asker_context);
}

void gateway_count_answer(Gateway *gateway, QueryKind kind, const Buffer *body,
                          const Error *error) {
    if (!body && kind >= QUERY_METRICS)
        gateway->counters.refusals[error->code]++;
    if (body && kind >= QUERY_PATTERN)
        gateway->counters.sent_bytes += (int64_t)body->length;
}

void gateway_write_metrics(const Gateway *gateway, Buffer *text) {
    Levels levels = {
        .clients = (int64_t)gateway->connection_count,
        .watched_chunks = gateway->config.backend.view_usage->versions,
        .unsent_bytes = senders_unsent_bytes(gateway->senders),
    };
    metrics_write_gateway(&gateway->counters, levels, text);
}
