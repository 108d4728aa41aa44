// A member's identity, role, output and backlog.
#include "room/member.h"

#include "base/memory.h"
#include "system/limits.h"
#include "system/secret.h"

#include <stdlib.h>

// Of a connection's own state, what waking it reads.
#define CONNECTION_HOT_BYTES 192

struct Member {
    const Peer *peer;
    void *connection;
    Feed *feed;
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
    return views_presence(member->room->views);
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

static void watch(void *owner, View view, int64_t serial) {
    Request request = request_make(REQUEST_PAN);
    Command *command = member_make_command(owner, &request);
    command->view = view;
    command->pan_serial = serial;
    member_submit(owner, command);
}

Member *member_create(const RoomParts *parts, int64_t id, Address address, const Peer *peer,
                      void *connection) {
    Member *member = memory_alloc(sizeof *member);
    *member = (Member){
        .peer = peer,
        .connection = connection,
        .feed = feed_create(parts->views, address, watch, member),
        .room = parts,
        .id = id,
        .address = address,
        .player = players_add_guest(parts->players, address),
    };
    look_up_bans(member);
    member->role = find_role(member);
    uplink_note_player_id(parts->uplink, member->player->record.id, false);
    count_online(member);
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
    feed_destroy(member->feed);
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
    member_send(member, notice_welcome(&you, &limits, clock_wall_ms(&member->room->clock)),
                (FeedMark){0});
    member_send_status(member);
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

Feed *member_feed(const Member *member) {
    return member->feed;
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

Role member_main_role(const Member *member) {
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
        feed_end(member->feed);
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
        member_send(member, notice_you(&you), (FeedMark){0});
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

void member_send(Member *member, Buffer text, FeedMark mark) {
    SharedText *shared = shared_text_create(text);
    member->peer->send(member->connection, shared, mark);
    shared_text_release(shared);
}

void member_send_shared(Member *member, SharedText *text) {
    if (member->role >= ROLE_VIEWER)
        member->peer->send(member->connection, text, (FeedMark){0});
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

void member_answer(Member *member, const Command *command, FeedMark mark) {
    const char *id = command->request.id;
    // Anyone can own a board, and fill its lists, which are written out on this thread.
    if (command->result.count >= LISTED_ITEMS_PER_REQUEST && member->role != ROLE_ADMIN)
        limiter_charge(member->room->limiter, METER_REQUESTS, (Payer){member->address, NULL},
                       (double)command->result.count / LISTED_ITEMS_PER_REQUEST);
    if (command->result.error.code != ERROR_NONE)
        member->peer->refuse(member->connection, id, &command->result.error);
    else if (id)
        member_send(member, result_write_ack(&command->result, id), mark);
}

void member_close(Member *member, CloseCode code, const char *reason) {
    withdraw(member, ROLE_NONE);
    member->peer->close(member->connection, code, reason);
}

void member_wake(Member *member) {
    member->peer->wake(member->connection);
}

void member_prefetch(const Member *member) {
    memory_prefetch(member->connection, CONNECTION_HOT_BYTES);
    feed_prefetch(member->feed);
}

// What it has sent

MemberBacklog member_backlog(const Member *member) {
    return member->backlog;
}

Command *member_make_command(const Member *member, Request *request) {
    Command *command = command_create(request);
    command->connection = member->id;
    command->role = member->role;
    command->main_role = member_main_role(member);
    command->credential = member->credential;
    command->player = member->player->record;
    command->player.address = member->address;
    command->player.is_admin = member->role == ROLE_ADMIN;
    return command;
}

void member_submit(Member *member, Command *command) {
    member->backlog.commands++;
    member->backlog.bytes += command->weight_bytes;
    member->backlog.barriers += command->is_barrier;
    uplink_submit(member->room->uplink, command);
}

void member_note_reply(Member *member, const Command *command) {
    member->backlog.commands--;
    member->backlog.bytes -= command->weight_bytes;
    member->backlog.barriers -= command->is_barrier;
}
