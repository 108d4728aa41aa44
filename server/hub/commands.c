// Commands: on their way to the board, and back with its replies.
#include "hub/state.h"

#include "protocol/packed.h"

#include <string.h>

bool commands_have_room(Hub *hub, Address address, Role role, Error *error) {
    if (role == ROLE_ADMIN)
        return true;
    if (!limiter_has_room(hub->config.limiter, GAUGE_QUEUED_BYTES, address, 1))
        return error_rate_limited(error, BUSY_RETRY_NS,
                                  "too many requests from your address are waiting for the board");
    return hub->waiting_bytes < MAX_WAITING_BYTES ||
           error_rate_limited(error, BUSY_RETRY_NS, "too many requests are waiting for the board");
}

Command *commands_create(const Connection *connection, Request *request) {
    Command *command = command_create(request);
    command->connection = connection->id;
    command->role = connection->role;
    command->player = connection->player->record;
    command->player.address = connection->address;
    return command;
}

void commands_submit(Hub *hub, Connection *connection, Command *command) {
    const Request *request = &command->request;
    command->weight_bytes = sizeof *command + request->pattern.length +
                            (request->alive.count + request->dead.count) * sizeof(Point);
    hub->waiting_bytes += command->weight_bytes;
    limiter_hold(hub->config.limiter, GAUGE_QUEUED_BYTES, command->player.address,
                 (int64_t)command->weight_bytes);
    if (connection) {
        order_note_sent(connection, request->type);
        connection->commands_waiting++;
        connection->waiting_bytes += command->weight_bytes;
    }
    board_submit(hub->config.board, command);
}

void commands_watch(Hub *hub, Connection *connection, const Pan *pan) {
    Request request = request_make(REQUEST_PAN);
    request.seq = pan->serial; // by which the feed knows the reply
    Command *command = commands_create(connection, &request);
    command->view = pan->view;
    commands_submit(hub, connection, command);
}

// A crowd asks for the same overview, so its map is encoded once.
static const Buffer *overview_map(Hub *hub, const Overview *overview) {
    if (overview->serial != hub->overview_serial) {
        hub->overview_serial = overview->serial;
        buffer_truncate(&hub->overview_map, 0);
        packed_write_map(&hub->overview_map, overview);
    }
    return &hub->overview_map;
}

static void acknowledge(Hub *hub, Connection *connection, const Command *command) {
    const Reply *reply = &command->reply;
    Ack ack = {
        .generation = reply->generation,
        .seq = reply->seq,
        .saved = reply->saved,
        .warning = reply->warning,
        .you = {&command->player, command->role},
        .parsed = reply->parsed,
        .pattern = reply->text.data,
        .overview = reply->overview,
        .overview_map = reply->overview ? overview_map(hub, reply->overview) : NULL,
        .history = reply->history,
        .created_id = reply->created_id,
        .token = command->request.token,
        .count = reply->saves ? reply->save_count : reply->edit_count,
        .edits = reply->edits,
        .saves = reply->saves,
        .editors = reply->editors,
        .editor_count = reply->editor_count,
    };
    output_ack(hub, connection, &command->request, &ack,
               feed_mark(&connection->feed, reply->frame));
}

static bool reveals_the_board(RequestType type) {
    return type == REQUEST_EXPORT || type == REQUEST_OVERVIEW || type == REQUEST_HISTORY ||
           type == REQUEST_EDITS || type == REQUEST_SAVES;
}

static void answer(Hub *hub, Connection *connection, Command *command) {
    const Request *request = &command->request;
    Error *error = &command->reply.error;
    if (request->type == REQUEST_PAN) {
        feed_note_watched(&connection->feed, request->seq, command->reply.frame);
        return;
    }
    // A hello has taken effect already, and people may still come and watch on a full disk.
    if (request->type == REQUEST_HELLO)
        error->code = ERROR_NONE;
    if (request->type == REQUEST_REVERT && request->revert && error->code)
        error_format(error, error->code, "the ban holds, but the revert failed: %s",
                     error->message);
    if (reveals_the_board(request->type) && connection->role < request_role(request->type))
        error_format(error, ERROR_FORBIDDEN, "your role changed while the request waited");

    if (error->code)
        output_refuse(hub, connection, request->id, error);
    else
        acknowledge(hub, connection, command);
}

// An edit stores its player as they were when they sent it, and a hello may have passed it since.
static void store_newer_player(Hub *hub, const Command *edit) {
    const Player *then = &edit->player;
    const KnownPlayer *now = players_find(&hub->players, then->id);
    if (!now || (now->record.has_key == then->has_key && now->record.color == then->color &&
                 strcmp(now->record.name, then->name) == 0))
        return;
    Request request = request_make(REQUEST_HELLO);
    Command *command = command_create(&request);
    command->player = now->record;
    commands_submit(hub, NULL, command);
}

void commands_finish(Hub *hub, Command *command) {
    hub->waiting_bytes -= command->weight_bytes;
    limiter_hold(hub->config.limiter, GAUGE_QUEUED_BYTES, command->player.address,
                 -(int64_t)command->weight_bytes);
    if (command->reply.error.code == ERROR_NONE) {
        if (request_role(command->request.type) >= ROLE_EDITOR)
            store_newer_player(hub, command);
        audit_log(hub, &command->player, &command->request);
        moderation_apply(hub, command);
    }

    Connection *connection = map_get(&hub->connections_by_id, &command->connection);
    if (connection) {
        connection->commands_waiting--;
        connection->waiting_bytes -= command->weight_bytes;
        answer(hub, connection, command);
        order_note_answered(hub, connection, command->request.type);
        output_wake(hub, connection);
    } else if (command->request.type == REQUEST_EXPORT) {
        http_finish_download(hub, command);
    }
}
