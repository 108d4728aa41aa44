// An access list's two arrays. They are short, and searched in order.
#include "channel/access_list.h"

#include "base/map.h"
#include "base/memory.h"
#include "system/secret.h"

#include <stdlib.h>
#include <string.h>

struct AccessList {
    Ban *bans;
    size_t ban_count, ban_capacity;
    Map banned; // the set of their players' ids, since every edit asks
    Invite *invites;
    size_t invite_count, invite_capacity;
};

AccessList *access_list_create(void) {
    AccessList *list = memory_alloc(sizeof *list);
    list->banned = map_make(sizeof(int64_t));
    list->bans = memory_reserve(NULL, &list->ban_capacity, 1, sizeof(Ban));
    list->invites = memory_reserve(NULL, &list->invite_capacity, 1, sizeof(Invite));
    return list;
}

void access_list_destroy(AccessList *list) {
    if (!list)
        return;
    map_free(&list->banned);
    free(list->bans);
    free(list->invites);
    free(list);
}

const Ban *access_list_bans(const AccessList *list, size_t *count) {
    *count = list->ban_count;
    return list->bans;
}

const Invite *access_list_invites(const AccessList *list, size_t *count) {
    *count = list->invite_count;
    return list->invites;
}

const Ban *access_list_find_ban(const AccessList *list, int64_t player) {
    if (!map_get(&list->banned, &player))
        return NULL;
    const Ban *ban = list->bans;
    while (ban->player.id != player)
        ban++;
    return ban;
}

const Invite *access_list_find_invite(const AccessList *list, int64_t id) {
    for (size_t i = 0; i < list->invite_count; i++)
        if (list->invites[i].id == id)
            return &list->invites[i];
    return NULL;
}

const Invite *access_list_find_token(const AccessList *list, const Digest *token) {
    for (size_t i = 0; i < list->invite_count; i++)
        if (secret_equal(token, &list->invites[i].token))
            return &list->invites[i];
    return NULL;
}

bool access_list_bans_key(const AccessList *list, const Digest *key) {
    for (size_t i = 0; i < list->ban_count; i++) {
        const Player *banned = &list->bans[i].player;
        if (banned->has_key && memcmp(&banned->key, key, sizeof *key) == 0)
            return true;
    }
    return false;
}

bool ban_covers_address(const Ban *ban, Address address) {
    return ban->by_address && address_same_group(ban->player.address, address);
}

bool access_list_bans_address(const AccessList *list, Address address) {
    for (size_t i = 0; i < list->ban_count; i++)
        if (ban_covers_address(&list->bans[i], address))
            return true;
    return false;
}

// Changes

// Keeps the order, in which lists are shown.
static void remove_item(void *items, size_t *count, size_t index, size_t item_size) {
    char *item = (char *)items + index * item_size;
    memmove(item, item + item_size, (--*count - index) * item_size);
}

static void remove_ban(AccessList *list, int64_t player) {
    const Ban *ban = access_list_find_ban(list, player);
    if (ban)
        remove_item(list->bans, &list->ban_count, (size_t)(ban - list->bans), sizeof *ban);
    map_remove(&list->banned, &player);
}

static void put_ban(AccessList *list, const Ban *ban) {
    remove_ban(list, ban->player.id);
    list->bans = memory_reserve(list->bans, &list->ban_capacity, list->ban_count + 1, sizeof *ban);
    list->bans[list->ban_count++] = *ban;
    map_put(&list->banned, &ban->player.id, list);
}

static void remove_invite(AccessList *list, int64_t id) {
    const Invite *invite = access_list_find_invite(list, id);
    if (invite)
        remove_item(list->invites, &list->invite_count, (size_t)(invite - list->invites),
                    sizeof *invite);
}

static void put_invite(AccessList *list, const Invite *invite) {
    const Invite *old = access_list_find_invite(list, invite->id);
    size_t index = old ? (size_t)(old - list->invites) : list->invite_count++;
    list->invites =
        memory_reserve(list->invites, &list->invite_capacity, list->invite_count, sizeof *invite);
    list->invites[index] = *invite;
}

void access_list_apply(AccessList *list, const AccessChange *change) {
    switch (change->kind) {
    case ACCESS_PUT_BAN:
        put_ban(list, &change->ban);
        break;
    case ACCESS_REMOVE_BAN:
        remove_ban(list, change->ban.player.id);
        break;
    case ACCESS_PUT_INVITE:
        put_invite(list, &change->invite);
        break;
    case ACCESS_REMOVE_INVITE:
        remove_invite(list, change->invite.id);
        break;
    }
}

AccessList *access_list_copy(const AccessList *list) {
    AccessList *copy = access_list_create();
    for (size_t i = 0; i < list->ban_count; i++)
        put_ban(copy, &list->bans[i]);
    for (size_t i = 0; i < list->invite_count; i++)
        put_invite(copy, &list->invites[i]);
    return copy;
}
