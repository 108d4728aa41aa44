// The requests about who may do what. The board decides and stores these, in the order sent. The
// room enforces them from the events that follow.
#pragma once

#include "board/parts.h"

Handler handle_hello, handle_access, handle_describe_board, handle_ban, handle_unban;
Handler handle_invite, handle_confirm_invite, handle_revoke;

// Stores that player ids up to this one may be in use, so that none is used again after a crash.
void moderation_reserve_player_ids(const Parts *parts, int64_t last_id);
