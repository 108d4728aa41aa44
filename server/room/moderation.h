// The room's side of moderation. What must last takes effect once the board has stored it.
#pragma once

#include "room/handler.h"

// These two check what the board cannot: who the players are.
RoomHandler admit_ban, admit_revert;

RoomHandler list_players, list_bans, list_invites, kick_player, replace_admin_token;

// Puts a change of the board's into effect.
void moderation_apply(const RoomParts *room, const AccessChange *change);
// After the guests' role or the admin token has changed.
void moderation_review_roles(const RoomParts *room);
// After anything of the main board's that holds on all has changed.
void moderation_review_bans(const RoomParts *room);
