// What comes in: pieces become messages, and messages requests, within the sizes and the rates.
#include "hub/state.h"

// Reassembly

void intake_drop_partial(Hub *hub, Connection *connection) {
    hub->partial_bytes -= connection->partial.length;
    buffer_free(&connection->partial);
    connection->partial_since_ns = 0;
}

// Closing whoever came last would let a few hoarders shut out everyone else's large messages.
static Connection *oldest_hoarder(Hub *hub, Connection *otherwise) {
    Connection *oldest = NULL;
    FOR_EACH_CONNECTION (hub, each)
        if (each->partial.length && each->role != ROLE_ADMIN &&
            (!oldest || each->partial_since_ns < oldest->partial_since_ns))
            oldest = each;
    return oldest ? oldest : otherwise;
}

static void keep_piece(Hub *hub, Connection *connection, const char *bytes, size_t length) {
    if (!connection->partial_since_ns)
        connection->partial_since_ns = hub->now_ns;
    buffer_append(&connection->partial, bytes, length);
    hub->partial_bytes += length;
    while (hub->partial_bytes > MAX_REASSEMBLY_BYTES)
        connection_close(hub, oldest_hoarder(hub, connection), CLOSE_TOO_LARGE,
                         "the server's %zu MiB for unfinished messages is full",
                         MAX_REASSEMBLY_BYTES / MIB);
    sweep_schedule(hub);
}

// Rates

static bool take_bytes(Hub *hub, Connection *connection, size_t length, Error *error) {
    Payer payer = {connection->address, &connection->bytes};
    return connection->role == ROLE_ADMIN ||
           limiter_take(hub->config.limiter, METER_BYTES, payer, (double)length, error) ||
           length <= ALWAYS_PARSED_BYTES;
}

static double cost_of(const Connection *connection, const Request *request) {
    // We set the pace of these, and a class behind one address sends a great many.
    if (request->type == REQUEST_DRAWN && pacer_awaits(&connection->feed.pacer, request->frame))
        return 0;
    return request_cost(request->type);
}

static bool take_request(Hub *hub, Connection *connection, double cost, Error *error) {
    Payer payer = {connection->address, &connection->requests};
    return connection->role == ROLE_ADMIN || cost == 0 ||
           limiter_take(hub->config.limiter, METER_REQUESTS, payer, cost, error);
}

static void refuse_for_rate(Hub *hub, Connection *connection, const char *id, size_t length,
                            const Error *error) {
    output_refuse(hub, connection, id, error);
    double weight = 1 + (double)length / BYTES_PER_REFUSAL;
    if (!bucket_take(&connection->refusals, REFUSAL_RATE, weight, hub->now_ns))
        connection_close(hub, connection, CLOSE_ABUSE, "%s", error->message);
}

// Someone who shares an address with a flooder must still be able to sign in as admin.
static bool is_admin_signing_in(Hub *hub, Connection *connection, const Request *request) {
    Pass pass;
    Error ignored;
    return request->type == REQUEST_AUTH &&
           door_check_token(&hub->door, request->token, hub->config.limiter, connection->address,
                            &pass, &ignored) &&
           pass.role == ROLE_ADMIN;
}

// Messages

static void take_message(Hub *hub, Connection *connection, const Buffer *text) {
    Error over_rate;
    if (!take_bytes(hub, connection, text->length, &over_rate)) {
        refuse_for_rate(hub, connection, NULL, text->length, &over_rate);
        return;
    }

    Request request;
    Error error;
    bool parsed = request_parse(text->data, text->length, connection->role, &request, &error);
    if (!take_request(hub, connection, parsed ? cost_of(connection, &request) : 1, &over_rate) &&
        !(parsed && is_admin_signing_in(hub, connection, &request)))
        refuse_for_rate(hub, connection, request.id, text->length, &over_rate);
    else if (!parsed || !(order_defer(connection, &request) ||
                          requests_handle(hub, connection, &request, &error)))
        output_refuse(hub, connection, request.id, &error);
    request_free(&request);

    if (connection->address_banned && connection->role == ROLE_NONE)
        moderation_close_banned(hub, connection);
    output_wake(hub, connection);
}

void hub_receive(Hub *hub, Connection *connection, const char *bytes, size_t length, bool last) {
    hub_read_clock(hub);
    hub->counters.received_bytes += (int64_t)length;
    if (connection->close_code)
        return;

    size_t limit = connection->role == ROLE_ADMIN ? MAX_ADMIN_MESSAGE_BYTES : MAX_MESSAGE_BYTES;
    if (connection->partial.length + length > limit) {
        connection_close(hub, connection, CLOSE_TOO_LARGE,
                         "a message may have at most %zu bytes (%zu MiB)", limit, limit / MIB);
    } else if (last && !connection->partial_since_ns) {
        buffer_truncate(&hub->received, 0);
        buffer_append(&hub->received, bytes, length);
        take_message(hub, connection, &hub->received);
    } else {
        keep_piece(hub, connection, bytes, length);
        if (last && !connection->close_code) {
            take_message(hub, connection, &connection->partial);
            intake_drop_partial(hub, connection);
        }
    }
}

// As the board's queue fills, those with much in it wait for their answers rather than be refused.
static bool holds_too_much(const Hub *hub, const Connection *connection) {
    if (connection->role == ROLE_ADMIN)
        return connection->waiting_bytes >= MAX_WAITING_BYTES;
    return hub->waiting_bytes >= MAX_WAITING_BYTES / 2 &&
           connection->waiting_bytes >= MODEST_WAITING_BYTES;
}

void intake_apply_backpressure(Hub *hub, Connection *connection) {
    size_t backlog = connection->commands_waiting + connection->outbox.count;
    size_t limit = connection->paused ? MAX_BACKLOG / 2 : MAX_BACKLOG;
    bool pause = !connection->close_code && (backlog >= limit || holds_too_much(hub, connection));
    if (pause == connection->paused)
        return;
    connection->paused = pause;
    if (connection->partial_since_ns)
        connection->partial_since_ns = hub->now_ns; // the pause was not the client's doing
    hub->transport.pause_reading(connection->socket, pause);
}
