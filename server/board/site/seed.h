// A board's part in making another: it works out the seed, which the site then grows.
#pragma once

#include "board/game.h"
#include "board/parts.h"

Handler handle_create_board, handle_take_copy;

// Within the game's limits. NULL on failure.
World *seed_make_world(const Seed *seed, const Game *game, Error *error);
