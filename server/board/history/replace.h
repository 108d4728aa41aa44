// The requests that replace the present.
#pragma once

#include "board/parts.h"
#include "life/world.h"

Handler handle_clear, handle_load, handle_restore, handle_rewind, handle_revert;

// Begins the command's task: a new game in `world`, which it takes over.
Outcome replace_with_world(const Parts *parts, Command *command, World *world, bool running);
// The same for the end of a season, and a new game from the season's save.
Outcome replace_season(const Parts *parts, Command *command, const SeasonInfo *ended, Season next);
