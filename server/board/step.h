// The `step` request: a task that advances the world, a slice in each turn.
#pragma once

#include "board/parts.h"

Handler handle_step;
