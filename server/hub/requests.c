// The requests that the hub answers by itself, and the way of the others to the board.
#include "hub/state.h"

#include "protocol/notice.h"
#include "system/secret.h"

#include <string.h>

typedef bool Handler(Hub *hub, Connection *connection, Request *request, Error *error);

static bool acknowledge(Hub *hub, Connection *connection, const Request *request, FeedMark mark) {
    Ack ack = output_make_ack(hub);
    ack.you = (OnlinePlayer){&connection->player->record, connection->role};
    output_ack(hub, connection, request, &ack, mark);
    return true;
}

static void take_seat(Hub *hub, const Connection *connection, bool active) {
    presence_enter(&hub->presence, connection->player, connection->role, active, hub->now_ns);
}

// Identity

static bool handle_auth(Hub *hub, Connection *connection, Request *request, Error *error) {
    if (!moderation_check_token(hub, connection->address, request->token, &connection->pass, error))
        return false;
    bool could_view = connection->role >= ROLE_VIEWER;
    connection_update_role(hub, connection);
    if (!could_view)
        output_status(hub, connection);
    return acknowledge(hub, connection, request, (FeedMark){0});
}

// Makes the connection the key's player, or gives the key to the player that it is.
static bool take_key(Hub *hub, Connection *connection, const Digest *key, Error *error) {
    KnownPlayer *owner = players_find_by_key(&hub->players, key);
    if (owner == connection->player)
        return true;
    if (connection->player->record.has_key)
        return error_set(error, ERROR_CONFLICT,
                         "this connection has another key already; open a new one");
    if (owner) {
        // Joining first keeps the owner from being forgotten to make room for the one who leaves.
        players_join(&hub->players, owner, connection->address);
        connection_leave_player(hub, connection);
        connection->player = owner;
    } else {
        players_set_key(&hub->players, connection->player, key);
    }
    return true;
}

static bool handle_hello(Hub *hub, Connection *connection, Request *request, Error *error) {
    if (request->key) {
        Digest key = secret_digest(request->key);
        if (connection->pass.role != ROLE_ADMIN && door_bans_key(&hub->door, &key)) {
            moderation_close_banned(hub, connection);
            return true;
        }
        if (!take_key(hub, connection, &key, error))
            return false;
    }
    KnownPlayer *player = connection->player;
    if (request->name)
        snprintf(player->record.name, sizeof player->record.name, "%s", request->name);
    if (request->color != ABSENT)
        players_set_color(&hub->players, player, (int)request->color);
    take_seat(hub, connection, false);
    presence_set_player(&hub->presence, player, connection->role);

    // The ack waits for the store if the player is in it.
    if (player->has_edited &&
        commands_have_room(hub, connection->address, connection->role, &(Error){0})) {
        commands_submit(hub, connection, commands_create(connection, request));
        return true;
    }
    return acknowledge(hub, connection, request, (FeedMark){0});
}

// Watching

static bool refuse_view(Error *error, const char *cause) {
    return error_rate_limited(error, BUSY_RETRY_NS, cause);
}

static bool has_room_for(const Hub *hub, const Connection *connection, View view, Error *error) {
    Limiter *limiter = hub->config.limiter;
    int64_t zones = view_large_zones(view);
    if (connection->role == ROLE_ADMIN || zones == 0)
        return true;
    if (hub->mirror.live_count > MAX_MIRRORED_CHUNKS ||
        hub->mirror.watched_zones > MAX_WATCHED_ZONES)
        return refuse_view(error, "too much of the board is being watched for so large a view");
    // Views that have yet to be shown count as full, or a rush of them would all be let in.
    if ((int64_t)hub->mirror.live_count + hub->unshown_zones * ZONE_CHUNKS >
            MAX_MIRRORED_CHUNKS / 2 &&
        !limiter_has_room(limiter, GAUGE_WATCHED_ZONES, connection->address,
                          zones - connection->held_zones))
        return refuse_view(error, "your address watches too much of the board for so large a view");
    return !view_is_sprawling(view) || connection->is_sprawling ||
           (hub->sprawling_count < MAX_SPRAWLING_VIEWS &&
            limiter_has_room(limiter, GAUGE_THIN_VIEWS, connection->address, 1)) ||
           refuse_view(error, "too many views are so long and thin");
}

static bool handle_pan(Hub *hub, Connection *connection, Request *request, Error *error) {
    View view;
    if (!feed_view_of(request, &view, error) || !has_room_for(hub, connection, view, error))
        return false;

    if (rect_is_empty(view.positions))
        connection_end_view(hub, connection);
    else
        feed_ask(&connection->feed, request, view);
    connection_recount_view(hub, connection);
    if (request->presence)
        take_seat(hub, connection, false);
    return acknowledge(hub, connection, request, feed_mark(&connection->feed, 0));
}

static bool handle_drawn(Hub *hub, Connection *connection, Request *request, Error *error) {
    (void)error;
    pacer_note_drawn(&connection->feed.pacer, request->frame, hub->now_ns);
    return acknowledge(hub, connection, request, (FeedMark){0});
}

static bool handle_presence(Hub *hub, Connection *connection, Request *request, Error *error) {
    (void)error;
    take_seat(hub, connection, request->cursor.shown);
    if (request->cursor.given)
        presence_set_cursor(&hub->presence, connection->player, request->cursor);
    if (!rect_is_empty(request->view))
        presence_set_view(&hub->presence, connection->player, request->view);
    return acknowledge(hub, connection, request, (FeedMark){0});
}

// Speaking to everyone

static bool take_chat_rates(Hub *hub, Connection *connection, Error *error) {
    if (connection->role == ROLE_ADMIN)
        return true;
    int64_t wait_ns = bucket_wait_ns(&hub->board_chat, BOARD_CHAT_RATE, 1, hub->now_ns);
    if (wait_ns > 0)
        return error_rate_limited(error, wait_ns, "too many people are speaking");
    Payer payer = {connection->address, &connection->player->chat};
    if (!limiter_take(hub->config.limiter, METER_CHAT, payer, 1, error))
        return false;
    bucket_charge(&hub->board_chat, BOARD_CHAT_RATE, 1, hub->now_ns);
    return true;
}

static bool handle_chat(Hub *hub, Connection *connection, Request *request, Error *error) {
    if (!hub->status.chat && connection->role != ROLE_ADMIN)
        return error_set(error, ERROR_FORBIDDEN, "an admin has turned chat off");
    if (!take_chat_rates(hub, connection, error))
        return false;
    connection->player->has_spoken = true;
    take_seat(hub, connection, true);
    output_broadcast(hub, notice_chat(&connection->player->record, request->text), NULL);
    return acknowledge(hub, connection, request, (FeedMark){0});
}

static bool handle_summon(Hub *hub, Connection *connection, Request *request, Error *error) {
    if (!take_chat_rates(hub, connection, error))
        return false;
    output_broadcast(hub, notice_summon(&connection->player->record, request->area), connection);
    audit_log(hub, &connection->player->record, request);
    return acknowledge(hub, connection, request, (FeedMark){0});
}

// The board's

static bool pass_to_board(Hub *hub, Connection *connection, Request *request, Error *error) {
    if (request->type != REQUEST_STOP &&
        !commands_have_room(hub, connection->address, connection->role, error))
        return false;
    if (request_role(request->type) >= ROLE_EDITOR)
        connection->player->has_edited = true;
    if (request_role(request->type) == ROLE_EDITOR)
        take_seat(hub, connection, true);
    commands_submit(hub, connection, commands_create(connection, request));
    return true;
}

bool requests_handle(Hub *hub, Connection *connection, Request *request, Error *error) {
    static Handler *const handlers[REQUEST_TYPE_COUNT] = {
        [REQUEST_AUTH] = handle_auth,         [REQUEST_HELLO] = handle_hello,
        [REQUEST_PAN] = handle_pan,           [REQUEST_DRAWN] = handle_drawn,
        [REQUEST_PRESENCE] = handle_presence, [REQUEST_CHAT] = handle_chat,
        [REQUEST_SUMMON] = handle_summon,     [REQUEST_PLAYERS] = moderation_list,
        [REQUEST_BANS] = moderation_list,     [REQUEST_INVITES] = moderation_list,
        [REQUEST_KICK] = moderation_kick,     [REQUEST_BAN] = moderation_ban,
        [REQUEST_INVITE] = moderation_invite,
    };
    Handler *handle = handlers[request->type] ? handlers[request->type] : pass_to_board;
    return handle(hub, connection, request, error);
}
