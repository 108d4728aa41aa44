// Stored players, bans and invites.
#pragma once

#include "store/store.h"

// `seq` is that of their latest edit. Those who edited longest ago are the first to be forgotten.
void store_put_player(Store *store, const Player *player, int64_t seq);
// Whether the player is stored, and otherwise than this. False if that cannot be read.
bool store_player_is_stale(Store *store, const Player *player);
void store_update_player(Store *store, const Player *player);
void store_put_ban(Store *store, const Ban *ban);
// Returns an id that no invite has had.
int64_t store_add_invite(Store *store, const Invite *invite);
void store_delete_ban(Store *store, int64_t player);
void store_delete_invite(Store *store, int64_t id);
// Ends its suspension, and returns whether there is such an invite.
bool store_confirm_invite(Store *store, int64_t id);

// Players come oldest first.
bool store_read_players(Store *store, void (*visit)(void *context, const Player *player),
                        void *context, Error *error);
bool store_read_bans(Store *store, void (*visit)(void *context, const Ban *ban), void *context,
                     Error *error);
bool store_read_invites(Store *store, void (*visit)(void *context, const Invite *invite),
                        void *context, Error *error);
// These two fill in the names, and an edit's colour, of the players who are still stored.
bool store_name_edits(Store *store, EditInfo *edits, size_t count, Error *error);
bool store_name_editors(Store *store, EditorInfo *editors, size_t count, Error *error);
