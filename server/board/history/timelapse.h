// The `timelapse` request: a stretch of history as a GIF.
#pragma once

#include "board/parts.h"

Handler handle_timelapse;

// For a request that is about to replace the history. They would show what it takes back, and take
// memory from its replay. It holds RESOURCE_PAST, so no more can begin until it ends.
void timelapse_cancel_all(const Parts *parts);
