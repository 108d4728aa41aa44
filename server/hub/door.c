// The door: tokens and bans. The lists are short and are read only as someone comes in.
#include "hub/door.h"

#include "base/memory.h"
#include "system/limits.h"
#include "system/secret.h"

#include <stdlib.h>
#include <string.h>

void door_init(Door *door, const char *admin_token) {
    *door = (Door){.has_admin_token = admin_token && *admin_token};
    if (door->has_admin_token)
        door->admin_token = secret_digest(admin_token);
}

void door_free(Door *door) {
    free(door->invites);
    free(door->bans);
}

static Pass find_pass(const Door *door, const char *token) {
    Digest digest = secret_digest(token);
    if (door->has_admin_token && secret_equal(&digest, &door->admin_token))
        return (Pass){.role = ROLE_ADMIN};
    for (size_t i = 0; i < door->invite_count; i++)
        if (secret_equal(&digest, &door->invites[i].token))
            return (Pass){door->invites[i].role, door->invites[i].id};
    return (Pass){0};
}

bool door_check_token(const Door *door, const char *token, Limiter *limiter, Address from,
                      Pass *pass, Error *error) {
    Pass found = find_pass(door, token);
    bool locked_out = !limiter_check(limiter, METER_WRONG_TOKENS, (Payer){from, NULL}, 1, error);
    // A guesser must not be able to lock the admin out, and cannot guess a generated token.
    if (found.role != ROLE_NONE && (!locked_out || strlen(token) >= TOKEN_CHARACTERS)) {
        *pass = found;
        return true;
    }
    if (locked_out)
        return false;
    limiter_charge(limiter, METER_WRONG_TOKENS, (Payer){from, NULL}, 1);
    return error_set(error, ERROR_FORBIDDEN, "the token is wrong, or has been revoked");
}

// Keeps the order, in which lists are shown.
static void remove_item(void *items, size_t *count, size_t index, size_t item_size) {
    char *item = (char *)items + index * item_size;
    memmove(item, item + item_size, (--*count - index) * item_size);
}

void door_add_invite(Door *door, const Invite *invite) {
    door->invites = memory_reserve(door->invites, &door->invite_capacity, door->invite_count + 1,
                                   sizeof *invite);
    door->invites[door->invite_count++] = *invite;
}

void door_remove_invite(Door *door, int64_t id) {
    for (size_t i = 0; i < door->invite_count; i++)
        if (door->invites[i].id == id)
            remove_item(door->invites, &door->invite_count, i, sizeof(Invite));
}

void door_add_ban(Door *door, const Ban *ban) {
    door_remove_ban(door, ban->player.id);
    door->bans = memory_reserve(door->bans, &door->ban_capacity, door->ban_count + 1, sizeof *ban);
    door->bans[door->ban_count++] = *ban;
}

const Ban *door_find_ban(const Door *door, int64_t player) {
    for (size_t i = 0; i < door->ban_count; i++)
        if (door->bans[i].player.id == player)
            return &door->bans[i];
    return NULL;
}

void door_remove_ban(Door *door, int64_t player) {
    const Ban *ban = door_find_ban(door, player);
    if (ban)
        remove_item(door->bans, &door->ban_count, (size_t)(ban - door->bans), sizeof *ban);
}

bool door_bans_key(const Door *door, const Digest *key) {
    for (size_t i = 0; i < door->ban_count; i++) {
        const Player *banned = &door->bans[i].player;
        if (banned->has_key && memcmp(&banned->key, key, sizeof *key) == 0)
            return true;
    }
    return false;
}

bool ban_covers_address(const Ban *ban, Address address) {
    if (!ban->by_address)
        return false;
    Address banned = address_group(ban->player.address);
    Address group = address_group(address);
    return memcmp(&banned, &group, sizeof group) == 0;
}

bool door_bans_address(const Door *door, Address address) {
    for (size_t i = 0; i < door->ban_count; i++)
        if (ban_covers_address(&door->bans[i], address))
            return true;
    return false;
}
