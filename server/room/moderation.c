// Lists, kicks, bans and roles.
#include "room/moderation.h"

#include "base/map.h"
#include "base/memory.h"
#include "room/members.h"
#include "system/limits.h"

#include <inttypes.h>
#include <stdlib.h>

static bool refuse_unknown(Command *command, int64_t player) {
    return error_set(&command->result.error, ERROR_NOT_FOUND, "there is no player %" PRId64,
                     player);
}

// The highest of their connections' roles, with a moderator's counted as an owner's. Of someone
// who has left, it is known only whether they were an admin.
static Role rank_of(const RoomParts *room, const KnownPlayer *player) {
    Role rank = player->connection_count == 0 && player->record.is_admin ? ROLE_ADMIN : ROLE_NONE;
    Member *member;
    for (size_t at = 0; (member = members_next(room->members, &at));) {
        if (member_player(member) != player)
            continue;
        Role role = member_role(member);
        if (member_is_moderator(member) && role < ROLE_OWNER)
            role = ROLE_OWNER;
        rank = role > rank ? role : rank;
    }
    return rank;
}

static bool may_remove(const RoomParts *room, Command *command, const KnownPlayer *player) {
    Role rank = rank_of(room, player);
    if (rank < ROLE_OWNER || rank <= command->role)
        return true;
    return error_set(&command->result.error, ERROR_FORBIDDEN,
                     command_manages_board(command)
                         ? "an owner cannot %s an admin"
                         : "a moderator cannot %s an owner, an admin or a moderator",
                     request_name(command->request.type));
}

// A moderator sees no addresses, so cannot know who else has this one.
static bool spares_moderators(const RoomParts *room, Command *command, Address address) {
    Ban ban = {.player.address = address, .by_address = command->request.address};
    Member *member;
    for (size_t at = 0; (member = members_next(room->members, &at));)
        if (member_is_moderator(member) && member_role(member) < ROLE_OWNER &&
            ban_covers_address(&ban, member_address(member)))
            return error_set(&command->result.error, ERROR_FORBIDDEN,
                             "a moderator has the same address, and would be shut out too; ban "
                             "the player alone");
    return true;
}

bool admit_ban(const RoomParts *room, Member *member, Command *command) {
    int64_t id = command->request.player;
    const KnownPlayer *player = players_find(room->players, id);
    const Ban *earlier = access_list_find_ban(room->access, id);
    if (!player && !earlier)
        return refuse_unknown(command, id);
    if (player == member_player(member))
        return error_set(&command->result.error, ERROR_BAD_REQUEST, "you cannot ban yourself");
    if (player && !may_remove(room, command, player))
        return false;
    command->subject = memory_copy(player ? &player->record : &earlier->player, sizeof(Player));
    return command_manages_board(command) ||
           spares_moderators(room, command, command->subject->address);
}

bool admit_revert(const RoomParts *room, Member *member, Command *command) {
    (void)member;
    if (!command_manages_board(command))
        command->request.live = true; // a moderator could not start the board again
    const IdList *ids = &command->request.players;
    for (const int64_t *id = ids->items; id < ids->items + ids->count; id++)
        if (!players_may_have_edited(room->players, *id) &&
            !access_list_find_ban(room->access, *id))
            return refuse_unknown(command, *id);
    return true;
}

// Lists

bool list_players(const RoomParts *room, Member *member, Command *command) {
    Result *result = &command->result;
    result->players = memory_alloc(MAX_LISTED_PLAYERS * sizeof *result->players);
    result->hides_addresses |= command->role != ROLE_ADMIN;
    Map listed = map_make(sizeof(int64_t));
    for (size_t at = 0; (member = members_next(room->members, &at));) {
        const Player *player = &member_player(member)->record;
        OnlinePlayer *entry = map_get(&listed, &player->id);
        if (!entry && result->count < MAX_LISTED_PLAYERS) {
            entry = &result->players[result->count++];
            entry->player = *player;
            map_put(&listed, &player->id, entry);
        }
        if (entry && member_role(member) > entry->role)
            entry->role = member_role(member);
        if (entry && member_is_moderator(member))
            entry->is_moderator = true;
    }
    map_free(&listed);
    return true;
}

bool list_bans(const RoomParts *room, Member *member, Command *command) {
    (void)member;
    Result *result = &command->result;
    const Ban *bans = access_list_bans(room->access, &result->count);
    result->hides_addresses |= command->role != ROLE_ADMIN;
    result->bans = memory_copy(bans, result->count * sizeof *bans);
    return true;
}

bool list_invites(const RoomParts *room, Member *member, Command *command) {
    (void)member;
    Result *result = &command->result;
    const Invite *invites = access_list_invites(room->access, &result->count);
    result->invites = memory_copy(invites, result->count * sizeof *invites);
    return true;
}

// Acts

bool kick_player(const RoomParts *room, Member *member, Command *command) {
    const KnownPlayer *player = players_find(room->players, command->request.player);
    if (!player || player->connection_count == 0)
        return error_set(&command->result.error, ERROR_NOT_FOUND, "player %" PRId64 " is not here",
                         command->request.player);
    if (!may_remove(room, command, player))
        return false;
    if (member && member_player(member) == player) // they could not be answered afterwards
        member_answer(member, command, ABSENT);
    for (size_t at = 0; (member = members_next(room->members, &at));)
        if (member_player(member) == player)
            member_close(member, CLOSE_KICKED,
                         command->role == ROLE_ADMIN   ? "an admin has removed you"
                         : command->role == ROLE_OWNER ? "the board's owner has removed you"
                                                       : "a moderator has removed you");
    return true;
}

bool replace_admin_token(const RoomParts *room, Member *member, Command *command) {
    Result *result = &command->result;
    if (command->main_role != ROLE_ADMIN)
        return error_set(&result->error, ERROR_FORBIDDEN,
                         "only the main board's admins may replace the admin token");
    // Otherwise the only copy of the new token that anyone could see would be in its file.
    if (!member || !command->request.id)
        return error_set(&result->error, ERROR_BAD_REQUEST,
                         "replace_token needs an id, since its ack has the new token");
    if (!credentials_replace_admin_token(room->credentials, &result->token, &result->error))
        return false;
    member_sign_in(member, credentials_admin(room->credentials));
    moderation_review_roles(room);
    return true;
}

// Changes

void moderation_review_roles(const RoomParts *room) {
    Member *member;
    for (size_t at = 0; (member = members_next(room->members, &at));)
        member_review_role(member);
}

void moderation_review_bans(const RoomParts *room) {
    Member *member;
    for (size_t at = 0; (member = members_next(room->members, &at));)
        member_review_ban(member);
}

void moderation_apply(const RoomParts *room, const AccessChange *change) {
    access_list_apply(room->access, change);
    if (change->kind == ACCESS_PUT_INVITE)
        return;
    Member *member;
    for (size_t at = 0; (member = members_next(room->members, &at));) {
        if (change->kind == ACCESS_PUT_BAN)
            member_apply_ban(member, &change->ban);
        else if (change->kind == ACCESS_REMOVE_BAN)
            member_review_ban(member);
        else
            member_review_role(member);
    }
}
