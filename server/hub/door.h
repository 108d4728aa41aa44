// The door: the tokens that let people in, and the bans that keep them out.
#pragma once

#include "system/limiter.h"

typedef struct Door {
    bool has_admin_token;
    Digest admin_token;
    Invite *invites;
    size_t invite_count, invite_capacity;
    Ban *bans;
    size_t ban_count, ban_capacity;
} Door;

// What a token gives. {0} is no token.
typedef struct Pass {
    Role role;
    int64_t invite; // 0 for the admin token
} Pass;

void door_init(Door *door, const char *admin_token);
void door_free(Door *door);

// A wrong token is ERROR_FORBIDDEN and is charged to the address. Once that has run out, it is
// ERROR_RATE_LIMITED for any token, right or wrong, that is short enough to be guessed.
bool door_check_token(const Door *door, const char *token, Limiter *limiter, Address from,
                      Pass *pass, Error *error);

void door_add_invite(Door *door, const Invite *invite);
void door_remove_invite(Door *door, int64_t id);

// In place of any ban on the same player.
void door_add_ban(Door *door, const Ban *ban);
void door_remove_ban(Door *door, int64_t player);

// NULL if there is none.
const Ban *door_find_ban(const Door *door, int64_t player);
bool door_bans_key(const Door *door, const Digest *key);
bool door_bans_address(const Door *door, Address address);
bool ban_covers_address(const Ban *ban, Address address);
