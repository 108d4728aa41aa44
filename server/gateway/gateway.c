// Joins each connection's receiver, sender and member.
#include "gateway/gateway.h"

#include "base/memory.h"
#include "gateway/lobby.h"
#include "gateway/receiver.h"

#include <stdlib.h>

struct Gateway {
    GatewayConfig config;
    Counters counters;
    Senders *senders;
    Receivers *receivers;
};

struct Connection {
    Lobby *lobby; // until it has the next three
    Sender *sender;
    Receiver *receiver;
    Member *member;

    Visit visit;
    Gateway *gateway;
    void *socket;
};

Gateway *gateway_create(const GatewayConfig *config) {
    Gateway *gateway = memory_alloc(sizeof *gateway);
    gateway->config = *config;
    gateway->senders = senders_create(&(SendersConfig){
        .transport = *config->transport,
        .limiter = config->limiter,
        .counters = &gateway->counters,
        .clock = config->clock,
        .log = config->log,
        .max_bandwidth = config->max_bandwidth,
    });
    gateway->receivers = receivers_create(config->limiter, &gateway->counters, config->clock);
    return gateway;
}

void gateway_destroy(Gateway *gateway) {
    if (!gateway)
        return;
    receivers_destroy(gateway->receivers);
    senders_destroy(gateway->senders);
    free(gateway);
}

void gateway_work(Gateway *gateway) {
    site_work(gateway->config.site);
    senders_work(gateway->senders);
    receivers_work(gateway->receivers);
}

int64_t gateway_deadline_ns(const Gateway *gateway) {
    return number_min(site_deadline_ns(gateway->config.site),
                      number_min(senders_deadline_ns(gateway->senders),
                                 receivers_deadline_ns(gateway->receivers)));
}

void gateway_shut_down(Gateway *gateway) {
    senders_close_all(gateway->senders, CLOSE_SHUTDOWN, "the server is shutting down");
}

// Connections

Admission gateway_admit(Gateway *gateway, Address address) {
    Limiter *limiter = gateway->config.limiter;
    Admission admission = ADMISSION_OK;
    if ((size_t)limiter_total(limiter, GAUGE_CONNECTIONS) >= gateway->config.max_clients)
        admission = ADMISSION_SERVER_FULL;
    else if (!limiter_has_room(limiter, GAUGE_CONNECTIONS, address, 1))
        admission = ADMISSION_ADDRESS_FULL;
    gateway->counters.refused_connections += admission != ADMISSION_OK;
    return admission;
}

static void join(Connection *connection, Room *room) {
    Gateway *gateway = connection->gateway;
    connection->sender = sender_create(gateway->senders, connection->socket);
    connection->member =
        room_join(room, connection->visit.address, sender_peer(), connection->sender);
    sender_set_member(connection->sender, connection->member);
    connection->receiver =
        receiver_create(gateway->receivers, connection->member, connection->sender);
    member_greet(connection->member);
}

static void take_early_piece(void *receiver, const char *bytes, size_t length, bool last) {
    receiver_take(receiver, bytes, length, last);
}

static Lobby *lobby_of(Connection *connection) {
    if (!connection->lobby)
        connection->lobby = lobby_create(connection->gateway->config.transport, connection->socket);
    return connection->lobby;
}

static void arrive(void *context, Room *room, const Error *error) {
    Connection *connection = context;
    if (!room) {
        lobby_turn_away(lobby_of(connection), error);
        return;
    }
    join(connection, room);
    if (connection->lobby)
        lobby_let_in(connection->lobby, take_early_piece, connection->receiver);
    lobby_destroy(connection->lobby);
    connection->lobby = NULL;
}

Connection *gateway_connect(Gateway *gateway, Hosted *board, Address address, void *socket) {
    limiter_hold(gateway->config.limiter, GAUGE_CONNECTIONS, address, 1);
    Connection *connection = memory_alloc(sizeof *connection);
    *connection =
        (Connection){.gateway = gateway,
                     .socket = socket,
                     .visit = {.address = address, .arrive = arrive, .context = connection}};
    hosted_begin_visit(board, &connection->visit);
    if (!connection->member)
        lobby_of(connection);
    return connection;
}

void gateway_disconnect(Gateway *gateway, Connection *connection) {
    limiter_hold(gateway->config.limiter, GAUGE_CONNECTIONS, connection->visit.address, -1);
    if (connection->member) {
        receiver_destroy(connection->receiver);
        sender_destroy(connection->sender);
        room_leave(connection->member);
    }
    lobby_destroy(connection->lobby);
    hosted_end_visit(&connection->visit);
    free(connection);
}

void gateway_receive(Connection *connection, const char *bytes, size_t length, bool last) {
    if (connection->lobby) {
        lobby_keep(connection->lobby, bytes, length, last);
        return;
    }
    receiver_take(connection->receiver, bytes, length, last);
    hosted_review(connection->visit.board);
}

Output gateway_next_output(Connection *connection, char *bytes) {
    return connection->lobby ? lobby_next_output(connection->lobby, bytes)
                             : sender_next_output(connection->sender, bytes);
}

// Plain HTTP

bool gateway_authorize(Gateway *gateway, Room *room, Address address, const char *token, Role *role,
                       Error *error) {
    if (room_authorize(room, address, token, role, error) &&
        (*role == ROLE_ADMIN ||
         limiter_take(gateway->config.limiter, METER_REQUESTS, (Payer){address, NULL}, 1, error)))
        return true;
    gateway->counters.refusals[error->code]++;
    return false;
}

static void finish_download(void *context, void *socket, Buffer *body, const Error *error) {
    Gateway *gateway = context;
    if (body)
        gateway->counters.sent_bytes += (int64_t)body->length;
    else
        gateway->counters.refusals[error->code]++;
    gateway->config.transport->exported(socket, body, error);
}

void gateway_download(Gateway *gateway, Room *room, Address address, Role role, Request request,
                      void *socket) {
    room_start_download(room, address, role, request, (Download){finish_download, gateway, socket});
}

void gateway_write_metrics(Gateway *gateway, Buffer *text) {
    Levels levels = {
        .clients = limiter_total(gateway->config.limiter, GAUGE_CONNECTIONS),
        .watched_chunks = site_view_usage(gateway->config.site)->versions,
        .unsent_bytes = senders_unsent_bytes(gateway->senders),
        .site = site_stats(gateway->config.site),
    };
    Room *room = hosted_room(site_main_board(gateway->config.site));
    metrics_write(&gateway->counters, levels, room_stats(room), text);
}
