// The requests that set how the board runs.
#pragma once

#include "board/parts.h"

Handler handle_start, handle_stop, handle_speed, handle_rule;
