// A connection's beginning, its role, and its end.
#include "hub/state.h"

#include "base/memory.h"
#include "protocol/notice.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

Admission hub_admit(Hub *hub, Address address) {
    hub_read_clock(hub);
    Admission admission = ADMISSION_OK;
    if (hub->connections_by_id.count >= hub->config.max_clients)
        admission = ADMISSION_SERVER_FULL;
    else if (!limiter_has_room(hub->config.limiter, GAUGE_CONNECTIONS, address, 1))
        admission = ADMISSION_ADDRESS_FULL;
    hub->counters.refused_connections += admission != ADMISSION_OK;
    return admission;
}

static void send_welcome(Hub *hub, Connection *connection) {
    ClientLimits limits = {
        .message_bytes = MAX_MESSAGE_BYTES,
        .admin_message_bytes = MAX_ADMIN_MESSAGE_BYTES,
        .requests = limiter_rate(hub->config.limiter, METER_REQUESTS),
        .edit_cost = limiter_rate(hub->config.limiter, METER_EDITS),
        .cells_view_area = MAX_CELLS_VIEW_AREA,
        .packed_view_pixels = MAX_PACKED_VIEW_PIXELS,
    };
    output_send(hub, connection,
                notice_welcome(&connection->player->record, connection->role, &limits));
}

Connection *hub_connect(Hub *hub, Address address, void *socket) {
    hub_read_clock(hub);
    Connection *connection = memory_alloc(sizeof *connection);
    connection->id = ++hub->last_connection_id;
    connection->socket = socket;
    connection->connected_ns = hub->now_ns;
    connection->address = address;
    limiter_hold(hub->config.limiter, GAUGE_CONNECTIONS, address, 1);
    connection->address_banned = door_bans_address(&hub->door, address);
    connection->player = players_add_guest(&hub->players, address);
    STAILQ_INIT(&connection->followers);
    outbox_init(&connection->outbox);
    bandwidth_join(&hub->bandwidth, &connection->share, connection);
    TAILQ_INSERT_TAIL(&hub->connections, connection, link);
    map_put(&hub->connections_by_id, &connection->id, connection);
    presence_set_online(&hub->presence, hub->players.online_count);

    connection_update_role(hub, connection);
    send_welcome(hub, connection);
    output_status(hub, connection);
    return connection;
}

bool connection_update_role(Hub *hub, Connection *connection) {
    Role role = moderation_role_of(hub, connection->pass);
    if (connection->address_banned && connection->pass.role != ROLE_ADMIN)
        role = ROLE_NONE;
    if (role == connection->role)
        return false;

    connection->role = role;
    if (role == ROLE_NONE) {
        connection_end_view(hub, connection);
        presence_leave(&hub->presence, connection->player);
    }
    presence_set_player(&hub->presence, connection->player, role);
    return true;
}

void connection_recount_view(Hub *hub, Connection *connection) {
    const Feed *feed = &connection->feed;
    Limiter *limiter = hub->config.limiter;
    bool is_sprawling =
        view_is_sprawling(feed->asked.view) || view_is_sprawling(feed->watched.view);
    limiter_hold(limiter, GAUGE_THIN_VIEWS, connection->address,
                 is_sprawling - connection->is_sprawling);
    hub->sprawling_count += is_sprawling - connection->is_sprawling;
    connection->is_sprawling = is_sprawling;

    int64_t zones =
        number_max(view_large_zones(feed->asked.view), view_large_zones(feed->watched.view));
    int64_t unshown = feed->asked.serial > feed->shown.serial ? zones : 0;
    limiter_hold(limiter, GAUGE_WATCHED_ZONES, connection->address, zones - connection->held_zones);
    hub->unshown_zones += unshown - connection->unshown_zones;
    connection->held_zones = zones;
    connection->unshown_zones = unshown;

    hub->wide_count -= connection->is_wide;
    connection->is_wide = rest_view_is_wide(feed->watched.view);
    hub->wide_count += connection->is_wide;
}

void connection_end_view(Hub *hub, Connection *connection) {
    bool watched = !rect_is_empty(connection->feed.watched.view.positions);
    feed_end(&connection->feed);
    connection_recount_view(hub, connection);
    if (watched)
        commands_watch(hub, connection, &connection->feed.watched);
}

void connection_leave_player(Hub *hub, Connection *connection) {
    if (connection->player->connection_count == 1)
        presence_leave(&hub->presence, connection->player);
    players_leave(&hub->players, connection->player);
    connection->player = NULL;
    presence_set_online(&hub->presence, hub->players.online_count);
}

void connection_close(Hub *hub, Connection *connection, CloseCode code, const char *format, ...) {
    if (connection->close_code)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(connection->close_reason, sizeof connection->close_reason, format, arguments);
    va_end(arguments);
    connection->close_code = code;
    connection->hang_up_ns = hub->now_ns + CLOSE_GRACE_NS;

    hub->counters.dropped_connections += code != CLOSE_SHUTDOWN;
    // Anyone can have themselves closed again and again, which must not fill the disk.
    if (code != CLOSE_SHUTDOWN &&
        bucket_take(&hub->logged_closes, LOGGED_CLOSE_RATE, 1, hub->now_ns)) {
        char address[ADDRESS_TEXT_SIZE];
        address_format(connection->address, address);
        log_write(&hub->config.log, LOG_LEVEL_INFO, "closing player %" PRId64 " at %s with %d: %s",
                  connection->player->record.id, address, code, connection->close_reason);
    }
    intake_drop_partial(hub, connection);
    connection_end_view(hub, connection);
    if (code == CLOSE_TOO_SLOW)
        output_discard(hub, connection);
    output_wake(hub, connection);
    sweep_schedule(hub);
}

// Coming and going would be a way round the limit, so a debt left behind slows the address's
// return.
static void leave_bandwidth(Hub *hub, Connection *connection) {
    double owed = fmin(bandwidth_leave(&hub->bandwidth, &connection->share), FRAGMENT_BYTES);
    limiter_charge(hub->config.limiter, METER_REQUESTS, (Payer){connection->address, NULL},
                   owed / OWED_BYTES_PER_REQUEST);
}

void hub_disconnect(Hub *hub, Connection *connection) {
    hub_read_clock(hub);
    connection->socket = NULL;
    order_flush(hub, connection);
    rota_forget(&hub->rota, connection);
    TAILQ_REMOVE(&hub->connections, connection, link);
    map_remove(&hub->connections_by_id, &connection->id);
    connection_end_view(hub, connection);
    intake_drop_partial(hub, connection);
    output_discard(hub, connection);
    leave_bandwidth(hub, connection);
    connection_leave_player(hub, connection);
    limiter_hold(hub->config.limiter, GAUGE_CONNECTIONS, connection->address, -1);
    free(connection);
    sweep_schedule(hub);
}
