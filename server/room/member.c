// A member's identity, role, output and backlog.
#include "room/member.h"

#include "base/memory.h"
#include "system/limits.h"
#include "system/secret.h"

#include <stdlib.h>

struct Member {
    const Peer *peer;
    void *connection;
    MemberBacklog backlog;
    Role role;

    const RoomParts *room;
    int64_t id;
    Address address;
    bool is_address_banned, is_banned_everywhere;
    bool has_recent_chat;
    KnownPlayer *player;
    Credential credential;
};

static Presence *presence_of(const Member *member) {
    return room_parts_presence(member->room);
}

static void count_online(const Member *member) {
    presence_set_online(presence_of(member), players_online_count(member->room->players));
}

static Role find_role(const Member *member) {
    const Status *status = uplink_status(member->room->uplink);
    if (member_is_shut_out(member))
        return ROLE_NONE;
    if (credentials_main_guests(member->room->credentials) == ROLE_ADMIN && !status->is_sandbox)
        return ROLE_ADMIN;
    Role role = member->credential.role > status->guests ? member->credential.role : status->guests;
    return status->is_archive ? role_on_archive(role) : role;
}

static void look_up_bans(Member *member) {
    const RoomParts *room = member->room;
    member->is_address_banned = access_list_bans_address(room->access, member->address);
    member->is_banned_everywhere =
        !room->is_main && credentials_ban_everywhere(room->credentials, member->address);
}

static void watch(void *member, View view, int64_t serial) {
    Request request = request_make(REQUEST_PAN);
    Command *command = member_make_command(member, &request);
    command->view = view;
    command->pan_serial = serial;
    member_submit(member, command);
}

Member *member_create(const RoomParts *parts, int64_t id, Address address, const Peer *peer,
                      void *connection) {
    Member *member = memory_alloc(sizeof *member);
    *member = (Member){
        .peer = peer,
        .connection = connection,
        .room = parts,
        .id = id,
        .address = address,
        .player = players_add_guest(parts->players, address),
    };
    look_up_bans(member);
    member->role = find_role(member);
    uplink_note_player_id(parts->uplink, member->player->record.id, false);
    count_online(member);
    peer->enter(connection, parts->audience, watch, member);
    return member;
}

// Neither a paste that waits for its generation nor a long study may outlast the right to it.
static void withdraw(Member *member, Role role) {
    if (member->backlog.commands == 0)
        return;
    Request request = request_make(REQUEST_WITHDRAW);
    Command *command = member_make_command(member, &request);
    command->role = role;
    member_submit(member, command);
}

static void leave_player(Member *member) {
    member->player->record.is_admin = member->role == ROLE_ADMIN;
    if (member->player->connection_count == 1)
        presence_leave(presence_of(member), member->player->record.id);
    players_leave(member->room->players, member->player);
    count_online(member);
}

void member_destroy(Member *member) {
    withdraw(member, ROLE_NONE);
    member->peer->leave(member->connection);
    leave_player(member);
    free(member);
}

void member_greet(Member *member) {
    const Limiter *limiter = member->room->limiter;
    ClientLimits limits = {
        .message_bytes = MAX_MESSAGE_BYTES,
        .admin_message_bytes = MAX_ADMIN_MESSAGE_BYTES,
        .requests = limiter_rate(limiter, METER_REQUESTS),
        .edit_cost = limiter_rate(limiter, METER_EDITS),
        .cells_view_area = MAX_CELLS_VIEW_AREA,
        .packed_view_pixels = MAX_PACKED_VIEW_PIXELS,
    };
    OnlinePlayer you = member_online(member);
    member_send(member, notice_welcome(&you, &limits, clock_wall_ms(&member->room->clock)));
    member_send_status(member);
    member_update(member);
}

const RoomParts *member_room(const Member *member) {
    return member->room;
}

int64_t member_id(const Member *member) {
    return member->id;
}

Address member_address(const Member *member) {
    return member->address;
}

KnownPlayer *member_player(const Member *member) {
    return member->player;
}

// Who it is

Role member_role(const Member *member) {
    return member->role;
}

bool member_is_moderator(const Member *member) {
    return member->credential.is_moderator && member->role >= ROLE_VIEWER &&
           !uplink_status(member->room->uplink)->is_archive;
}

OnlinePlayer member_online(const Member *member) {
    return (OnlinePlayer){member->player->record, member->role, member_is_moderator(member)};
}

// The role that it has on the main board, as far as this connection shows.
static Role find_main_role(const Member *member) {
    return member->room->is_main || member->credential.is_mains
               ? member->role
               : credentials_main_guests(member->room->credentials);
}

// Returns whether it changed.
static bool update_role(Member *member) {
    Role role = find_role(member);
    if (role == member->role)
        return false;
    member->role = role;
    if (role == ROLE_NONE) {
        member->has_recent_chat = false;
        member_pan(member, (Pan){0}, &(Error){0});
        presence_leave(presence_of(member), member->player->record.id);
    }
    presence_set_player(presence_of(member), &member->player->record, role);
    return true;
}

void member_sign_in(Member *member, Credential credential) {
    bool could_view = member->role >= ROLE_VIEWER;
    member->credential = credential;
    update_role(member);
    if (!could_view)
        member_send_status(member);
}

static void review_role(Member *member, bool was_shut_out) {
    bool was_moderator = member_is_moderator(member);
    if (!credentials_still_hold(member->room->credentials, member->room->access,
                                member->credential))
        member->credential = (Credential){0};
    if (update_role(member) || member_is_moderator(member) != was_moderator) {
        OnlinePlayer you = member_online(member);
        member_send(member, notice_you(&you));
        member_update(member);
    }
    if (member->role < request_role(REQUEST_PASTE))
        withdraw(member, member->role);
    if (!was_shut_out && member_is_shut_out(member))
        member_close_as_banned(member);
}

void member_review_role(Member *member) {
    review_role(member, member_is_shut_out(member));
}

bool member_take_key(Member *member, const char *key, Error *error) {
    Players *players = member->room->players;
    Digest digest = secret_digest(key);
    if (member->credential.role < ROLE_OWNER &&
        access_list_bans_key(member->room->access, &digest)) {
        member_close_as_banned(member);
        return error_set(error, ERROR_FORBIDDEN, "you are banned from this board");
    }
    KnownPlayer *owner = players_find_by_key(players, &digest);
    if (owner == member->player)
        return true;
    if (member->player->record.has_key)
        return error_set(error, ERROR_CONFLICT,
                         "this connection has another key already; open a new one");
    if (owner) {
        // Joining first keeps the owner from being forgotten to make room for the one who leaves.
        players_join(players, owner, member->address);
        leave_player(member);
        member->player = owner;
    } else {
        players_set_key(players, member->player, &digest);
    }
    return true;
}

void member_take_seat(Member *member, bool is_active) {
    presence_enter(presence_of(member), &member->player->record, member->role, is_active,
                   clock_now_ns(&member->room->clock));
}

bool member_is_shut_out(const Member *member) {
    return (member->is_address_banned && member->credential.role < ROLE_OWNER) ||
           (member->is_banned_everywhere && !member->credential.is_mains);
}

void member_close_as_banned(Member *member) {
    member_close(member, CLOSE_BANNED, "you are banned from this board");
}

void member_apply_ban(Member *member, const Ban *ban) {
    member->is_address_banned |= ban_covers_address(ban, member->address);
    if (member->player->record.id == ban->player.id || member_is_shut_out(member))
        member_close_as_banned(member);
}

void member_review_ban(Member *member) {
    bool could_view = member->role >= ROLE_VIEWER;
    bool was_shut_out = member_is_shut_out(member);
    if (member->is_address_banned || !member->room->is_main)
        look_up_bans(member);
    review_role(member, was_shut_out);
    if (!could_view)
        member_send_status(member);
}

// What it is sent

static void send_after(Member *member, Buffer text, int64_t frame) {
    SharedText *shared = shared_text_create(text);
    member->peer->send(member->connection, shared, frame);
    shared_text_release(shared);
}

void member_send(Member *member, Buffer text) {
    send_after(member, text, ABSENT);
}

void member_send_shared(Member *member, SharedText *text) {
    if (member->role >= ROLE_VIEWER)
        member->peer->send(member->connection, text, ABSENT);
}

void member_send_status(Member *member) {
    if (member->role < ROLE_VIEWER)
        return;
    member->peer->send_status(member->connection, uplink_status_text(member->room->uplink));
    SharedText *chat = member->has_recent_chat ? NULL : transcript_text(member->room->transcript);
    if (chat)
        member_send_shared(member, chat);
    member->has_recent_chat = true;
}

void member_send_progress(Member *member, const char *id, int64_t done, int64_t total) {
    SharedText *shared = shared_text_create(notice_progress(id, done, total));
    member->peer->send_progress(member->connection, shared);
    shared_text_release(shared);
}

void member_answer(Member *member, const Command *command, int64_t frame) {
    const char *id = command->request.id;
    // Anyone can own a board, and fill its lists, which are written out on this thread.
    if (command->result.count >= LISTED_ITEMS_PER_REQUEST && member->role != ROLE_ADMIN)
        limiter_charge(member->room->limiter, METER_REQUESTS, (Payer){member->address, NULL},
                       (double)command->result.count / LISTED_ITEMS_PER_REQUEST);
    if (command->result.error.code != ERROR_NONE)
        member_refuse(member, id, &command->result.error);
    else if (id)
        send_after(member, result_write_ack(&command->result, id), frame);
}

void member_refuse(Member *member, const char *id, const Error *error) {
    member->peer->refuse(member->connection, id, error);
}

void member_close(Member *member, CloseCode code, const char *reason) {
    withdraw(member, ROLE_NONE);
    member->peer->close(member->connection, code, reason);
}

bool member_is_closing(const Member *member) {
    return member->peer->is_closing(member->connection);
}

bool member_has_paused_reading(const Member *member) {
    return member->peer->has_paused_reading(member->connection);
}

// As the boards' queues fill, those with much in them wait for their answers rather than be
// refused.
static bool has_queued_too_much(const Member *member) {
    if (member->backlog.bytes < MODEST_QUEUED_BYTES)
        return false;
    if (member->role == ROLE_ADMIN)
        return member->backlog.bytes >= MAX_QUEUED_BYTES;
    return limiter_total(member->room->limiter, GAUGE_QUEUED_BYTES) >=
           (int64_t)MAX_QUEUED_BYTES / 2;
}

void member_update(Member *member) {
    member->peer->update(member->connection,
                         (Standing){member->player->record.id, member->backlog.commands,
                                    member->role == ROLE_ADMIN, has_queued_too_much(member)});
}

// What it watches

bool member_pan(Member *member, Pan pan, Error *error) {
    return member->peer->pan(member->connection, pan, member->role == ROLE_ADMIN, error);
}

void member_note_watched(Member *member, const Command *command) {
    member->peer->note_watched(member->connection, command->view, command->pan_serial,
                               command->frame);
}

bool member_awaits_report(const Member *member, int64_t frame) {
    return member->peer->awaits_report(member->connection, frame);
}

void member_note_drawn(Member *member, int64_t frame) {
    member->peer->note_drawn(member->connection, frame);
}

// What it has sent

MemberBacklog member_backlog(const Member *member) {
    return member->backlog;
}

Command *member_make_command(const Member *member, Request *request) {
    Command *command = command_create(request);
    command->connection = member->id;
    command->role = member->role;
    command->main_role = find_main_role(member);
    command->credential = member->credential;
    command->player = member->player->record;
    command->player.address = member->address;
    command->player.is_admin = member->role == ROLE_ADMIN;
    return command;
}

void member_submit(Member *member, Command *command) {
    member_await_reply(member, command);
    uplink_submit(member->room->uplink, command);
}

void member_await_reply(Member *member, const Command *command) {
    member->backlog.commands++;
    member->backlog.bytes += command->weight_bytes;
    member->backlog.barriers += command->is_barrier;
}

void member_note_reply(Member *member, const Command *command) {
    member->backlog.commands--;
    member->backlog.bytes -= command->weight_bytes;
    member->backlog.barriers -= command->is_barrier;
}
