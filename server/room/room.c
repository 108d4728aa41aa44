// A room's life, and the events that come to it from its board.
#include "room/room.h"

#include "base/map.h"
#include "base/memory.h"
#include "room/members.h"
#include "room/moderation.h"
#include "room/requests.h"
#include "room/speech.h"

#include <assert.h>
#include <stdlib.h>

struct Room {
    RoomParts parts;
    Channel *channel;
    Map downloads; // connection -> Download

    // What the members' roles were last worked out from.
    Role guests;
    int64_t credentials_version;

    LIST_HEAD(, Room) followers;
    bool is_follower; // and so has only borrowed its access list
    LIST_ENTRY(Room) link;
};

static void update_follower(Room *room, const Room *source) {
    Role guests = role_on_archive(source->guests);
    bool has_new_guests = guests != room->guests;
    room->guests = guests;
    uplink_set_guests(room->parts.uplink, guests);
    Member *member;
    for (size_t at = 0; (member = members_next(room->parts.members, &at));) {
        member_review_ban(member);
        // A ban names its player by an id that means nothing here.
        const Player *player = &member_player(member)->record;
        if (member_role(member) < ROLE_OWNER && player->has_key &&
            access_list_bans_key(room->parts.access, &player->key))
            member_close_as_banned(member);
        else if (has_new_guests)
            member_send_status(member);
    }
}

static void share_access(const Room *room) {
    if (room->parts.is_main)
        credentials_set_main_access(room->parts.credentials, room->parts.access, room->guests);
    for (Room *each = LIST_FIRST(&room->followers); each; each = LIST_NEXT(each, link))
        update_follower(each, room);
}

Room *room_create(const RoomConfig *config) {
    Room *room = memory_alloc(sizeof *room);
    room->channel = config->channel;
    room->downloads = map_make(sizeof(int64_t));
    Uplink *uplink = uplink_create(config->channel, config->limiter, config->clock);
    Event *first = uplink_take_event(uplink);
    assert(first && first->kind == EVENT_ROSTER);
    room->parts = (RoomParts){
        .clock = config->clock,
        .log = config->log,
        .limiter = config->limiter,
        .credentials = config->credentials,
        .host = config->host,
        .is_main = config->is_main,
        .uplink = uplink,
        .access = first->roster.access,
        .players = players_create(&first->roster),
        .transcript = transcript_create(first->roster.chat, first->roster.chat_count),
        .audience = audience_create(&(ViewsConfig){
            config->clock, {config->limiter, config->view_usage}, config->max_bandwidth}),
        .members = members_create(),
        .speech = speech_create(),
    };
    first->roster.access = NULL;
    event_destroy(first);
    share_access(room);
    uplink_note_player_id(uplink, players_last_id(room->parts.players), false);
    room_work(room);
    return room;
}

void room_destroy(Room *room) {
    RoomParts *parts = &room->parts;
    uplink_note_player_id(parts->uplink, players_last_id(parts->players), true);
    map_free_with_values(&room->downloads);
    free(parts->template_token);
    speech_destroy(parts->speech);
    members_destroy(parts->members);
    audience_destroy(parts->audience);
    transcript_destroy(parts->transcript);
    players_destroy(parts->players);
    assert(LIST_EMPTY(&room->followers));
    if (room->is_follower)
        LIST_REMOVE(room, link);
    else
        access_list_destroy(parts->access);
    uplink_destroy(parts->uplink);
    free(room);
}

Member *room_join(Room *room, Address address, const Peer *peer, void *connection) {
    Members *members = room->parts.members;
    Member *member =
        member_create(&room->parts, members_take_id(members), address, peer, connection);
    members_add(members, member);
    return member;
}

void room_leave(Member *member) {
    members_remove(member_room(member)->members, member);
    member_destroy(member);
}

// Events

static void take_status(Room *room, const Status *status) {
    views_set_epoch(audience_views(room->parts.audience), status->epoch);
    transcript_set_limit(room->parts.transcript, (size_t)status->settings.recent_chat);
    // Those who have just lost the right to view must not get this status.
    if (status->guests != room->guests) {
        room->guests = status->guests;
        share_access(room);
        moderation_review_roles(&room->parts);
    }
    Member *member;
    for (size_t at = 0; (member = members_next(room->parts.members, &at));)
        member_send_status(member);
}

static void take_progress(Room *room, const Event *event) {
    Member *member = members_find(room->parts.members, event->progress.connection);
    if (member)
        member_send_progress(member, event->progress.id, event->progress.done,
                             event->progress.total);
}

static void take_reply(Room *room, Command *command) {
    Download *download = map_remove(&room->downloads, &command->connection);
    Result *result = &command->result;
    if (!download) {
        requests_finish(&room->parts, members_find(room->parts.members, command->connection),
                        command);
    } else if (result->error.code != ERROR_NONE) {
        download->finish(download->context, NULL, &result->error);
    } else {
        Buffer *body = result->png.data ? &result->png : &result->pattern;
        download->finish(download->context, body, NULL);
        *body = (Buffer){0};
    }
    free(download);
}

static void take_event(Room *room, Event *event) {
    room->parts.host.hear(room->parts.host.context, event);
    switch (event->kind) {
    case EVENT_STATUS:
        take_status(room, event->status);
        break;
    case EVENT_ACCESS:
        moderation_apply(&room->parts, event->access);
        share_access(room);
        break;
    case EVENT_CARD:
        if (card_is_of_copy(event->card) && !room->parts.template_token)
            room->parts.template_token = memory_copy(&event->card->template_token, sizeof(Digest));
        break;
    case EVENT_REPLACED:
        speech_announce(&room->parts, event->replaced);
        break;
    case EVENT_FRAME:
        audience_take_frame(room->parts.audience, event->frame, event->seq);
        break;
    case EVENT_PROGRESS:
        take_progress(room, event);
        break;
    case EVENT_REPLY:
        take_reply(room, event->command);
        break;
    default:
        break; // the uplink has taken all that it says
    }
}

// Another room may have changed them.
static bool has_new_credentials(const Room *room) {
    return room->credentials_version != credentials_version(room->parts.credentials);
}

void room_work(Room *room) {
    const RoomParts *parts = &room->parts;
    if (has_new_credentials(room)) {
        room->credentials_version = credentials_version(parts->credentials);
        moderation_review_bans(parts);
    }
    for (Event *event; (event = uplink_take_event(parts->uplink)); event_destroy(event))
        take_event(room, event);

    int64_t finished_frame = audience_work(parts->audience);
    if (finished_frame)
        channel_finish_frame(room->channel, finished_frame);
}

int64_t room_deadline_ns(const Room *room) {
    return has_new_credentials(room) ? AT_ONCE_NS : audience_deadline_ns(room->parts.audience);
}

// For the host

void room_answer(Room *room, Command *command) {
    Member *member = members_find(room->parts.members, command->connection);
    if (member) {
        member_note_reply(member, command);
        member_answer(member, command, ABSENT);
        member_update(member);
    }
    command_destroy(command);
}

void room_broadcast(Room *room, SharedText *text, Role least, const Map *keys) {
    Member *member;
    for (size_t at = 0; (member = members_next(room->parts.members, &at));) {
        const Player *player = &member_player(member)->record;
        if (member_role(member) >= least || (player->has_key && map_get(keys, &player->key)))
            member_send_shared(member, text);
    }
}

void room_submit(Room *room, Command *command) {
    uplink_submit(room->parts.uplink, command);
}

void room_follow(Room *room, Room *source) {
    access_list_destroy(room->parts.access);
    room->parts.access = source->parts.access;
    if (source->parts.template_token)
        room->parts.template_token = memory_copy(source->parts.template_token, sizeof(Digest));
    room->is_follower = true;
    LIST_INSERT_HEAD(&source->followers, room, link);
    update_follower(room, source);
}

void room_stop_board(Room *room) {
    Request request = request_make(REQUEST_STOP);
    room_submit(room, command_create(&request));
}

void room_close_all(Room *room, CloseCode code, const char *reason) {
    Member *member;
    for (size_t at = 0; (member = members_next(room->parts.members, &at));)
        member_close(member, code, reason);
}

// Plain HTTP

bool room_authorize(Room *room, Address address, const char *token, Role *role, Error *error) {
    const RoomParts *parts = &room->parts;
    Credential credential = {0};
    if (token && !credentials_check(parts->credentials, room_parts_tokens(parts), address, token,
                                    &credential, error))
        return false;
    *role = credential.role > room->guests ? credential.role : room->guests;
    bool is_banned_everywhere = !parts->is_main && !credential.is_mains &&
                                credentials_ban_everywhere(parts->credentials, address);
    if (credential.role == ROLE_ADMIN && !is_banned_everywhere)
        return true;
    if (*role < ROLE_VIEWER)
        return error_set(error, ERROR_FORBIDDEN,
                         "this board needs a token: send Authorization: Bearer TOKEN");
    if (is_banned_everywhere ||
        (credential.role < ROLE_OWNER && access_list_bans_address(parts->access, address)))
        return error_set(error, ERROR_FORBIDDEN, "your address is banned from this board");
    return true;
}

void room_start_download(Room *room, Address address, Role role, Request request,
                         Download download) {
    Error error;
    if (!uplink_has_room(room->parts.uplink, address, role, &error)) {
        download.finish(download.context, NULL, &error);
        return;
    }
    Command *command = command_create(&request);
    command->connection = members_take_id(room->parts.members);
    command->role = role;
    command->player.address = address;
    map_put(&room->downloads, &command->connection, memory_copy(&download, sizeof download));
    uplink_submit(room->parts.uplink, command);
}

static bool free_if_for(void *download, void *context) {
    if (((Download *)download)->context != context)
        return false;
    free(download);
    return true;
}

void room_cancel_download(Room *room, const void *context) {
    map_remove_if(&room->downloads, free_if_for, (void *)context);
}

bool room_is_healthy(const Room *room, Error *error) {
    return uplink_is_healthy(room->parts.uplink, error);
}

RoomStats room_stats(Room *room) {
    const RoomParts *parts = &room->parts;
    return (RoomStats){
        .seq = uplink_seq(parts->uplink),
        .status = uplink_status(parts->uplink),
        .board = uplink_stats(parts->uplink),
        .players = players_online_count(parts->players),
        .frames = mirror_moment(views_mirror(audience_views(parts->audience)), 0)->frame,
    };
}
