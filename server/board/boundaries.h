// The requests that part the board: locks, walls and the arena.
//
// The present's world always has the boundaries of the status. A change to them is an entry in the
// journal, as a change of rule is, so a replay has those of its own time.
#pragma once

#include "board/parts.h"

Handler handle_lock, handle_unlock, handle_arena;

// Fails with ERROR_TOO_LARGE unless the board has the memory for all that the arena could hold.
bool boundaries_check_arena(const Parts *parts, Rect arena, Error *error);
// Ends a transaction by storing the status, makes it the game's and announces it. If its arena or
// walls are new, the world gets them too. On failure the command has the error.
bool boundaries_commit(const Parts *parts, Command *command, const Status *status);
// Logs it if a stored arena is too large for the limit that the board has now.
void boundaries_review_arena(const Parts *parts);
