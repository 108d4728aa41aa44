// An access list: a board's bans and invites. The board decides what is in it, and a room keeps a
// copy by applying the same changes.
#pragma once

#include "protocol/records.h"

typedef struct AccessList AccessList;

typedef struct AccessChange {
    enum {
        ACCESS_PUT_BAN, // in place of any on the same player
        ACCESS_REMOVE_BAN,
        ACCESS_PUT_INVITE, // in place of any with the same id
        ACCESS_REMOVE_INVITE,
    } kind;
    Ban ban;       // to remove one, its player's id is enough
    Invite invite; // and here its id
} AccessChange;

AccessList *access_list_create(void);
AccessList *access_list_copy(const AccessList *list);
// Takes NULL too.
void access_list_destroy(AccessList *list);

void access_list_apply(AccessList *list, const AccessChange *change);

// Oldest first. What these and the functions below return lasts until the next change.
const Ban *access_list_bans(const AccessList *list, size_t *count);
const Invite *access_list_invites(const AccessList *list, size_t *count);

// These three give NULL if there is none.
const Ban *access_list_find_ban(const AccessList *list, int64_t player);
const Invite *access_list_find_invite(const AccessList *list, int64_t id);
const Invite *access_list_find_token(const AccessList *list, const Digest *token);

bool access_list_bans_key(const AccessList *list, const Digest *key);
bool access_list_bans_address(const AccessList *list, Address address);
bool ban_covers_address(const Ban *ban, Address address);
