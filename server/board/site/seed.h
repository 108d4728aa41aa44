// A board's part in making another: it works out the seed, which the site then grows.
#pragma once

#include "board/parts.h"
#include "life/world.h"

Handler handle_create_board, handle_take_copy;

// NULL on failure.
World *seed_make_world(const Seed *seed, const WorldConfig *config, Error *error);
