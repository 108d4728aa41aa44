// The requests that replace the present.
#pragma once

#include "board/parts.h"
#include "life/world.h"

Handler handle_clear, handle_load, handle_restore, handle_rewind, handle_revert;

// Begins the command's task: a new game in `world`, which it takes over.
Outcome replace_with_world(const Parts *parts, Command *command, World *world, bool running);
