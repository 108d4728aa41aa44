// Chat, its removal, and summons.
#include "room/speech.h"

#include "base/memory.h"
#include "room/members.h"
#include "system/limits.h"

#include <stdio.h>
#include <stdlib.h>

struct Speech {
    Bucket all, removals; // of the whole room
};

Speech *speech_create(void) {
    return memory_alloc(sizeof(Speech));
}

void speech_destroy(Speech *speech) {
    free(speech);
}

static bool take_rates(const RoomParts *room, Member *member, Error *error) {
    if (member_role(member) == ROLE_ADMIN)
        return true;
    int64_t now_ns = clock_now_ns(&room->clock);
    int64_t wait_ns = bucket_wait_ns(&room->speech->all, BOARD_CHAT_RATE, 1, now_ns);
    if (wait_ns > 0)
        return error_rate_limited(error, wait_ns, "too many people are speaking");
    Payer payer = {member_address(member), &member_player(member)->chat};
    if (!limiter_take(room->limiter, METER_CHAT, payer, 1, error))
        return false;
    bucket_charge(&room->speech->all, BOARD_CHAT_RATE, 1, now_ns);
    return true;
}

static ChatLine *make_line(const RoomParts *room, const Command *command) {
    ChatLine *line = memory_alloc(sizeof *line);
    line->time_ms = clock_wall_ms(&room->clock);
    line->line = transcript_number_line(room->transcript, line->time_ms);
    line->player = command->player.id;
    line->color = command->player.color;
    snprintf(line->name, sizeof line->name, "%s", command->player.name);
    snprintf(line->text, sizeof line->text, "%s", command->request.text);
    return line;
}

bool admit_chat(const RoomParts *room, Member *member, Command *command) {
    Error *error = &command->result.error;
    if (!uplink_status(room->uplink)->chat && member_role(member) < ROLE_OWNER &&
        !member_is_moderator(member))
        return error_set(error, ERROR_FORBIDDEN, "an admin has turned chat off");
    if (!take_rates(room, member, error))
        return false;
    member_player(member)->has_spoken = true;
    member_take_seat(member, true);
    command->line = make_line(room, command);
    return true;
}

bool admit_summon(const RoomParts *room, Member *member, Command *command) {
    return take_rates(room, member, &command->result.error);
}

// It goes to everyone, so it has a rate too, but none that a flood of chat can use up.
bool admit_removal(const RoomParts *room, Member *member, Command *command) {
    int64_t now_ns = clock_now_ns(&room->clock);
    Bucket *removals = &room->speech->removals;
    return member_role(member) == ROLE_ADMIN || bucket_take(removals, BOARD_CHAT_RATE, 1, now_ns) ||
           error_rate_limited(&command->result.error,
                              bucket_wait_ns(removals, BOARD_CHAT_RATE, 1, now_ns),
                              "chat is being removed too fast; remove all of a player's at once");
}

static bool broadcast(const RoomParts *room, Buffer text, const Member *except) {
    SharedText *shared = shared_text_create(text);
    Member *member;
    for (size_t at = 0; (member = members_next(room->members, &at));)
        if (member != except)
            member_send_shared(member, shared);
    shared_text_release(shared);
    return true;
}

void speech_review_chat(const RoomParts *room, Command *command) {
    Error *error = &command->result.error;
    if (!command_manages_board(command) && access_list_find_ban(room->access, command->player.id))
        error_format(error, ERROR_FORBIDDEN, "you are banned from this board");
    if (error->code == ERROR_NONE || uplink_status(room->uplink)->settings.recent_chat == 0)
        return;
    Request request = request_make(REQUEST_REMOVE_CHAT);
    request.line = command->line->line;
    Command *removal = command_create(&request);
    snprintf(removal->player.name, sizeof removal->player.name, "the server");
    uplink_submit(room->uplink, removal);
}

bool send_chat(const RoomParts *room, Member *member, Command *command) {
    (void)member;
    transcript_add(room->transcript, command->line);
    return broadcast(room, notice_chat(command->line), NULL);
}

bool remove_chat(const RoomParts *room, Member *member, Command *command) {
    (void)member;
    const Request *request = &command->request;
    transcript_remove(room->transcript, request->line, request->player);
    return broadcast(room, notice_chat_removed(request->line, request->player), NULL);
}

bool send_summon(const RoomParts *room, Member *member, Command *command) {
    return broadcast(room, notice_summon(&command->player, command->request.area), member);
}

void speech_announce(const RoomParts *room, const Replaced *replaced) {
    broadcast(room, notice_replaced(replaced), NULL);
}
