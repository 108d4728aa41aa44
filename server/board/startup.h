// How a board gets its first world: by replaying the stored one, or from the config.
#pragma once

#include "board/config.h"
#include "board/parts.h"

// Sends the roster and the status, if it succeeds. It leaves no task running.
bool startup_run(const Parts *parts, const BoardConfig *config, bool *was_stored, Error *error);
