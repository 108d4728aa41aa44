// The `timelapse` request: a stretch of history as a GIF.
#pragma once

#include "board/parts.h"

Handler handle_timelapse;
