// The way of each request through the room, and the requests about a member's own state.
#include "room/requests.h"

#include "base/memory.h"
#include "room/moderation.h"
#include "room/speech.h"

#include <stdio.h>
#include <string.h>

// Identity

static bool tell_who(const Member *member, Command *command) {
    OnlinePlayer you = member_online(member);
    command->result.you = memory_copy(&you, sizeof you);
    return true;
}

static bool check_token(const Member *member, const char *token, Credential *credential,
                        Error *error) {
    const RoomParts *room = member_room(member);
    return credentials_check(room->credentials, room_parts_tokens(room), member_address(member),
                             token, credential, error);
}

static bool sign_in(const RoomParts *room, Member *member, Command *command) {
    (void)room;
    Credential credential;
    if (!check_token(member, command->request.token, &credential, &command->result.error))
        return false;
    member_sign_in(member, credential);
    return tell_who(member, command);
}

// Someone who shares an address with a flooder must still be able to sign in as admin.
static bool has_admins_token(const Member *member, const Request *request) {
    Credential credential;
    return check_token(member, request->token, &credential, &(Error){0}) &&
           credential.role == ROLE_ADMIN;
}

static bool say_hello(const RoomParts *room, Member *member, Command *command) {
    const Request *request = &command->request;
    if (request->key && !member_take_key(member, request->key, &command->result.error))
        return false;
    KnownPlayer *player = member_player(member);
    if (request->name)
        snprintf(player->record.name, sizeof player->record.name, "%s", request->name);
    if (request->color != ABSENT)
        players_set_color(room->players, player, (int)request->color);
    member_take_seat(member, false);
    presence_set_player(room_parts_presence(room), &player->record, member_role(member));
    command->player = player->record;
    command->player.address = member_address(member);
    return tell_who(member, command);
}

// The ack of a hello waits for the store if the player is in it, or may be the pupil on its card.
static bool is_stored_player(const Member *member, const Request *request) {
    (void)request;
    return (member_player(member)->has_edited ||
            uplink_status(member_room(member)->uplink)->is_copy) &&
           uplink_has_room(member_room(member)->uplink, member_address(member), member_role(member),
                           &(Error){0});
}

// Watching

static bool pan(const RoomParts *room, Member *member, Command *command) {
    (void)room;
    const Request *request = &command->request;
    Pan asked = {.encoding = (Encoding)request->encoding,
                 .paced = request->paced,
                 .presence = request->presence,
                 .states = request->states};
    if (!watch_view_of(request, &asked.view, &command->result.error) ||
        !member_pan(member, asked, &command->result.error))
        return false;
    if (request->presence)
        member_take_seat(member, false);
    return true;
}

static bool note_drawn(const RoomParts *room, Member *member, Command *command) {
    (void)room;
    member_note_drawn(member, command->request.frame);
    return true;
}

// We set the pace of these, and a class behind one address sends a great many.
static bool is_awaited_report(const Member *member, const Request *request) {
    return member_awaits_report(member, request->frame);
}

static bool show_presence(const RoomParts *room, Member *member, Command *command) {
    const Request *request = &command->request;
    Presence *presence = room_parts_presence(room);
    member_take_seat(member, request->cursor.shown);
    if (request->cursor.given)
        presence_set_cursor(presence, command->player.id, request->cursor);
    if (!rect_is_empty(request->view))
        presence_set_view(presence, command->player.id, request->view);
    return true;
}

// Chat

static bool stores_chat(const Member *member, const Request *request) {
    (void)request;
    return uplink_status(member_room(member)->uplink)->settings.recent_chat > 0;
}

// Other boards

static bool ask_host(const RoomParts *room, Member *member, Command *command) {
    (void)member;
    return room->host.admit(room->host.context, command);
}

static bool admit_description(const RoomParts *room, Member *member, Command *command) {
    return !flag_is_set(command->request.is_template) || uplink_status(room->uplink)->is_template ||
           ask_host(room, member, command);
}

// The table

typedef bool Test(const Member *member, const Request *request);

// Any of these may be left out.
typedef struct HandlerRow {
    RoomHandler *on_arrival;
    RoomHandler *in_turn; // at once, or after the board if it goes there
    Test *is_free, *is_urgent;
    Test *needs_board; // although it is IN_ROOM
    bool awaits_view;  // its ack follows the first frame of the view
    bool is_social;    // it concerns other people, and a sandbox has none
} HandlerRow;

static const HandlerRow ROWS[REQUEST_TYPE_COUNT] = {
    [REQUEST_AUTH] = {.on_arrival = sign_in, .is_urgent = has_admins_token},
    [REQUEST_HELLO] = {.on_arrival = say_hello, .needs_board = is_stored_player},
    [REQUEST_PAN] = {.on_arrival = pan, .awaits_view = true},
    [REQUEST_DRAWN] = {.on_arrival = note_drawn, .is_free = is_awaited_report},
    [REQUEST_PRESENCE] = {.on_arrival = show_presence},
    [REQUEST_CHAT] = {.on_arrival = admit_chat,
                      .in_turn = send_chat,
                      .needs_board = stores_chat,
                      .is_social = true},
    [REQUEST_REMOVE_CHAT] = {.on_arrival = admit_removal,
                             .in_turn = remove_chat,
                             .needs_board = stores_chat,
                             .is_social = true},
    [REQUEST_SUMMON] = {.on_arrival = admit_summon, .in_turn = send_summon, .is_social = true},
    [REQUEST_REVERT] = {.on_arrival = admit_revert},
    [REQUEST_BAN] = {.on_arrival = admit_ban, .is_social = true},
    [REQUEST_UNBAN] = {.is_social = true},
    [REQUEST_ACCESS] = {.is_social = true},
    [REQUEST_INVITE] = {.is_social = true},
    [REQUEST_CONFIRM_INVITE] = {.is_social = true},
    [REQUEST_REVOKE] = {.is_social = true},
    [REQUEST_LOCK] = {.is_social = true},
    [REQUEST_UNLOCK] = {.is_social = true},
    [REQUEST_ARENA] = {.is_social = true},
    [REQUEST_HOME] = {.is_social = true},
    [REQUEST_CONFIGURE] = {.is_social = true},
    [REQUEST_END_SEASON] = {.on_arrival = ask_host, .is_social = true},
    [REQUEST_PLAYERS] = {.in_turn = list_players},
    [REQUEST_BANS] = {.in_turn = list_bans},
    [REQUEST_INVITES] = {.in_turn = list_invites},
    [REQUEST_KICK] = {.in_turn = kick_player, .is_social = true},
    [REQUEST_REPLACE_TOKEN] = {.in_turn = replace_admin_token},
    [REQUEST_CREATE_BOARD] = {.on_arrival = ask_host},
    [REQUEST_DESCRIBE_BOARD] = {.on_arrival = admit_description, .is_social = true},
    [REQUEST_TAKE_COPY] = {.is_social = true},
    [REQUEST_COPIES] = {.is_social = true},
    [REQUEST_SHOW_COPY] = {.on_arrival = admit_summon, .is_social = true},
};

static bool passes(Test *test, const Member *member, const Request *request) {
    return test && test(member, request);
}

double requests_cost(const Member *member, const Request *request) {
    return passes(ROWS[request->type].is_free, member, request) ? 0 : request_cost(request->type);
}

bool requests_is_urgent(const Member *member, const Request *request) {
    return passes(ROWS[request->type].is_urgent, member, request);
}

// The way there and back

static void conclude(const RoomParts *room, Member *member, Command *command) {
    const Request *request = &command->request;
    const HandlerRow *row = &ROWS[request->type];
    bool is_rooms = request_has(request, IN_ROOM);
    if (is_rooms)
        uplink_stamp(room->uplink, &command->result);
    if (request_has(request, AT_SITE)) {
        Command *moved = memory_copy(command, sizeof *command);
        *command = (Command){0};
        if (member)
            member_await_reply(member, moved);
        room->host.take(room->host.context, moved);
        return;
    }
    if (command->result.error.code == ERROR_NONE && row->in_turn &&
        row->in_turn(room, member, command))
        command_log(command, &room->log);
    if (!member)
        return;
    bool awaits_frame = !is_rooms || row->awaits_view;
    member_answer(member, command, awaits_frame ? command->frame : ABSENT);
}

// Returns whether it has gone to the board. Moderation takes effect only once the board has stored
// it. So while any is on its way, what follows it goes through the board's queue too: who is shut
// out by an `access` does not hear the `chat` behind it.
static bool send_on(const RoomParts *room, Member *member, Command *command) {
    const Request *request = &command->request;
    bool follows = request_has(request, FOLLOWS_MODERATION) && member_backlog(member).barriers > 0;
    if (request_has(request, IN_ROOM)) {
        if (!follows && !passes(ROWS[request->type].needs_board, member, request))
            return false;
    } else {
        if (!request_has(request, INTERRUPTS) &&
            !uplink_has_room(room->uplink, member_address(member), member_role(member),
                             &command->result.error))
            return false;
        member_player(member)->has_edited |= request_role(request->type) >= ROLE_EDITOR;
        if (request_has(request, IS_EDIT))
            member_take_seat(member, true);
    }
    command->is_barrier = follows || request_has(request, MODERATES);
    member_submit(member, command);
    return true;
}

static bool suits_board(const RoomParts *room, Command *command) {
    RequestType type = command->request.type;
    if (uplink_status(room->uplink)->is_archive && request_role(type) > ROLE_VIEWER &&
        type != REQUEST_DELETE_BOARD)
        return error_set(&command->result.error, ERROR_FORBIDDEN,
                         "an archive is read-only, so it has no %s; make a copy of it",
                         request_name(type));
    return !ROWS[type].is_social || !uplink_status(room->uplink)->is_sandbox ||
           error_set(&command->result.error, ERROR_FORBIDDEN,
                     "a sandbox is private, so it has no %s; keep it as a board first",
                     request_name(type));
}

void requests_take(Member *member, Request *request) {
    const RoomParts *room = member_room(member);
    RoomHandler *on_arrival = ROWS[request->type].on_arrival;
    Command *command = member_make_command(member, request);
    if (suits_board(room, command) && (!on_arrival || on_arrival(room, member, command)) &&
        send_on(room, member, command))
        return;
    conclude(room, member, command);
    command_destroy(command);
}

// An edit stores its player as they were when they sent it, and a hello may have passed it since.
static void store_newer_player(const RoomParts *room, const Player *then) {
    const KnownPlayer *now = players_find(room->players, then->id);
    if (!now || (now->record.has_key == then->has_key && now->record.color == then->color &&
                 strcmp(now->record.name, then->name) == 0))
        return;
    Request request = request_make(REQUEST_HELLO);
    Command *command = command_create(&request);
    command->player = now->record;
    uplink_submit(room->uplink, command);
}

// Whether its sender may still have its result.
static bool is_still_allowed(const RoomParts *room, const Member *member, const Command *command) {
    const Request *request = &command->request;
    if (command->result.gif.data)
        return member_role(member) >= uplink_status(room->uplink)->settings.timelapse_role;
    return !(request_has(request, REVEALS | FOLLOWS_MODERATION) || flag_is_set(request->preview)) ||
           request_is_allowed(request->type, member_role(member), member_is_moderator(member));
}

void requests_finish(const RoomParts *room, Member *member, Command *command) {
    const Request *request = &command->request;
    Error *error = &command->result.error;
    if (request_has(request, IS_EDIT) && error->code == ERROR_NONE)
        store_newer_player(room, &command->player);
    if (request->type == REQUEST_REVERT && request->revert && error->code != ERROR_NONE)
        error_format(error, error->code, "the ban holds, but the revert failed: %s",
                     error->message);
    if (member) {
        member_note_reply(member, command);
        if (!is_still_allowed(room, member, command))
            error_format(error, ERROR_FORBIDDEN, "your role changed while the request waited");
        command->result.hides_addresses |= member_role(member) != ROLE_ADMIN;
        // An erase that copies has been done, so it is acked, but without the cells.
        if (member_role(member) < ROLE_VIEWER)
            buffer_free(&command->result.pattern);
    }
    if (request->type == REQUEST_CHAT)
        speech_review_chat(room, command);
    if (!command->pan_serial)
        conclude(room, member, command);
    else if (member)
        member_note_watched(member, command);
    if (member)
        member_update(member);
}
