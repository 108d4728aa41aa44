// Games whose outcomes are pinned. Stored boards replay through the engine, so every engine,
// kernel, thread count, processor and later version must give these hashes.
#pragma once

#include "life/world.h"

// Plays them all, and prints each one that comes out otherwise to standard error.
bool golden_games_match(const WorldConfig *config);
