// A member: one connection, as its room sees it.
#pragma once

#include "room/parts.h"
#include "room/peer.h"

typedef struct Member Member;

// A new guest, who is sent nothing until member_greet().
Member *member_create(const RoomParts *parts, int64_t id, Address address, const Peer *peer,
                      void *connection);
void member_destroy(Member *member);
void member_greet(Member *member);

const RoomParts *member_room(const Member *member);
int64_t member_id(const Member *member);
Address member_address(const Member *member);
KnownPlayer *member_player(const Member *member);

// Who it is

Role member_role(const Member *member);
bool member_is_moderator(const Member *member);
OnlinePlayer member_online(const Member *member);
// Takes the credential's role, and is sent the status if it could not view before.
void member_sign_in(Member *member, Credential credential);
// Works its role out anew, and tells it of any change.
void member_review_role(Member *member);
// Becomes the key's player, or gives the key to the player that it is. A banned key closes it.
bool member_take_key(Member *member, const char *key, Error *error);
// Takes a seat in presence if one can be had.
void member_take_seat(Member *member, bool is_active);

// Whether it came from a banned address, and has not signed in as someone whom the ban spares.
bool member_is_shut_out(const Member *member);
void member_close_as_banned(Member *member);
// After the ban has been added to the room's list; and after any has been removed, or the main
// board's have changed. The second also reviews its role.
void member_apply_ban(Member *member, const Ban *ban);
void member_review_ban(Member *member);

// What it is sent

// Takes the text over.
void member_send(Member *member, Buffer text);
// These two are only for those who may view.
void member_send_shared(Member *member, SharedText *text);
void member_send_status(Member *member);
void member_send_progress(Member *member, const char *id, int64_t done, int64_t total);
// The command's error, or its ack if it has an id. `frame` is as for Peer.send().
void member_answer(Member *member, const Command *command, int64_t frame);
void member_refuse(Member *member, const char *id, const Error *error);
void member_close(Member *member, CloseCode code, const char *reason);
bool member_is_closing(const Member *member);
bool member_has_paused_reading(const Member *member);
// Tells its connection how it now stands.
void member_update(Member *member);

// What it watches. These are those of its peer.

bool member_pan(Member *member, Pan pan, Error *error);
void member_note_watched(Member *member, const Command *command);
bool member_awaits_report(const Member *member, int64_t frame);
void member_note_drawn(Member *member, int64_t frame);

// What it has sent

// Its commands that the board has yet to answer.
typedef struct MemberBacklog {
    size_t commands, bytes, barriers;
} MemberBacklog;

MemberBacklog member_backlog(const Member *member);
// Takes the request over.
Command *member_make_command(const Member *member, Request *request);
void member_submit(Member *member, Command *command);
// A command is in the backlog between these two. Submitting it does the first.
void member_await_reply(Member *member, const Command *command);
void member_note_reply(Member *member, const Command *command);
