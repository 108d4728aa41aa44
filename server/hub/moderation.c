// Moderation: roles, kicks, bans and invites. What must last takes effect once the board has
// stored it.
#include "hub/state.h"

#include "base/memory.h"
#include "protocol/notice.h"
#include "system/secret.h"

#include <inttypes.h>
#include <stdlib.h>

// Roles

bool moderation_check_token(Hub *hub, Address address, const char *token, Pass *pass,
                            Error *error) {
    if (door_check_token(&hub->door, token, hub->config.limiter, address, pass, error))
        return true;
    if (error->code == ERROR_FORBIDDEN)
        audit_log_wrong_token(hub, address);
    return false;
}

Role moderation_role_of(const Hub *hub, Pass pass) {
    return pass.role > hub->status.guests ? pass.role : hub->status.guests;
}

void moderation_update_roles(Hub *hub) {
    FOR_EACH_CONNECTION (hub, connection)
        if (connection_update_role(hub, connection))
            output_send(hub, connection, notice_you(&connection->player->record, connection->role));
}

// Lists

static size_t list_online(const Hub *hub, OnlinePlayer *online) {
    Map listed = map_make(sizeof(int64_t));
    FOR_EACH_CONNECTION (hub, connection) {
        const Player *player = &connection->player->record;
        OnlinePlayer *entry = map_get(&listed, &player->id);
        if (!entry && listed.count < MAX_LISTED_PLAYERS) {
            entry = &online[listed.count];
            *entry = (OnlinePlayer){player, connection->role};
            map_put(&listed, &player->id, entry);
        }
        if (entry && connection->role > entry->role)
            entry->role = connection->role;
    }
    size_t count = listed.count;
    map_free(&listed);
    return count;
}

bool moderation_list(Hub *hub, Connection *admin, Request *request, Error *error) {
    (void)error;
    OnlinePlayer online[MAX_LISTED_PLAYERS];
    Ack ack = output_make_ack(hub);
    ack.players = online;
    ack.bans = hub->door.bans;
    ack.invites = hub->door.invites;
    if (request->type == REQUEST_PLAYERS)
        ack.count = list_online(hub, online);
    else
        ack.count = request->type == REQUEST_BANS ? hub->door.ban_count : hub->door.invite_count;
    output_ack(hub, admin, request, &ack, (FeedMark){0});
    return true;
}

// Kicks and bans

bool moderation_kick(Hub *hub, Connection *admin, Request *request, Error *error) {
    const KnownPlayer *player = players_find(&hub->players, request->player);
    if (!player || player->connection_count == 0)
        return error_set(error, ERROR_NOT_FOUND, "player %" PRId64 " is not here", request->player);
    audit_log(hub, &admin->player->record, request);
    Ack ack = output_make_ack(hub);
    output_ack(hub, admin, request, &ack, (FeedMark){0});
    FOR_EACH_CONNECTION (hub, connection)
        if (connection->player == player)
            connection_close(hub, connection, CLOSE_KICKED, "an admin has removed you");
    return true;
}

void moderation_close_banned(Hub *hub, Connection *connection) {
    connection_close(hub, connection, CLOSE_BANNED, "you are banned from this board");
}

bool moderation_ban(Hub *hub, Connection *admin, Request *request, Error *error) {
    const KnownPlayer *player = players_find(&hub->players, request->player);
    if (!player)
        return error_set(error, ERROR_NOT_FOUND, "there is no player %" PRId64, request->player);
    if (player == admin->player)
        return error_set(error, ERROR_BAD_REQUEST, "you cannot ban yourself");
    if (hub->door.ban_count >= MAX_BANS)
        return error_set(error, ERROR_TOO_LARGE, "a board keeps at most %d bans; lift one first",
                         MAX_BANS);

    Ban ban = {player->record, request->address, clock_wall_ms(&hub->config.clock)};
    const Ban *earlier = door_find_ban(&hub->door, request->player);
    if (earlier && earlier->by_address && !ban.by_address)
        ban = *earlier; // only `unban` lifts anything
    Command *command = commands_create(admin, request);
    command->ban = memory_copy(&ban, sizeof ban);
    commands_submit(hub, admin, command);
    return true;
}

// The revert is asked for only now that the player can add nothing behind it. It takes over the
// ban's id, and so its reply.
static void revert_banned(Hub *hub, Command *ban) {
    Request request = request_make(REQUEST_REVERT);
    request.players = (IdList){memory_copy(&ban->request.player, sizeof(int64_t)), 1};
    request.revert = true;
    request.id = ban->request.id;
    ban->request.id = NULL;

    Command *command = command_create(&request);
    command->connection = ban->connection;
    command->role = ban->role;
    command->player = ban->player;
    commands_submit(hub, map_get(&hub->connections_by_id, &ban->connection), command);
}

static void apply_ban(Hub *hub, Command *command) {
    Ban *ban = command->ban;
    door_add_ban(&hub->door, ban);
    FOR_EACH_CONNECTION (hub, connection) {
        connection->address_banned |= ban_covers_address(ban, connection->address);
        if (connection->player->record.id == ban->player.id ||
            (connection->address_banned && connection->pass.role != ROLE_ADMIN))
            moderation_close_banned(hub, connection);
    }
    if (command->request.revert)
        revert_banned(hub, command);
}

static void apply_unban(Hub *hub, int64_t player) {
    door_remove_ban(&hub->door, player);
    FOR_EACH_CONNECTION (hub, connection) {
        if (!connection->address_banned || door_bans_address(&hub->door, connection->address))
            continue;
        connection->address_banned = false;
        if (connection_update_role(hub, connection)) {
            output_send(hub, connection, notice_you(&connection->player->record, connection->role));
            output_status(hub, connection);
        }
    }
}

// Invites

bool moderation_invite(Hub *hub, Connection *admin, Request *request, Error *error) {
    if (hub->door.invite_count >= MAX_INVITES)
        return error_set(error, ERROR_TOO_LARGE,
                         "a board keeps at most %d invites; revoke one first", MAX_INVITES);
    request->token = memory_alloc(TOKEN_SIZE); // for the ack
    secret_make_token(request->token);
    Invite invite = {
        .role = (Role)request->role,
        .token = secret_digest(request->token),
        .time_ms = clock_wall_ms(&hub->config.clock),
    };
    snprintf(invite.label, sizeof invite.label, "%s", request->label ? request->label : "");

    Command *command = commands_create(admin, request);
    command->invite = memory_copy(&invite, sizeof invite);
    commands_submit(hub, admin, command);
    return true;
}

static void apply_revoke(Hub *hub, int64_t invite) {
    door_remove_invite(&hub->door, invite);
    FOR_EACH_CONNECTION (hub, connection)
        if (connection->pass.invite == invite)
            connection->pass = (Pass){0};
    moderation_update_roles(hub);
}

void moderation_apply(Hub *hub, Command *command) {
    switch (command->request.type) {
    case REQUEST_BAN:
        apply_ban(hub, command);
        break;
    case REQUEST_UNBAN:
        apply_unban(hub, command->request.player);
        break;
    case REQUEST_INVITE:
        door_add_invite(&hub->door, command->invite);
        break;
    case REQUEST_REVOKE:
        apply_revoke(hub, command->request.invite);
        break;
    default:
        break;
    }
}
