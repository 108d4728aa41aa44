// The board's table of handlers.
#pragma once

#include "board/scheduler.h"

// The resources that must be free before a request's handler runs.
Resources handlers_needs(const Request *request);
Outcome handlers_run(const Parts *parts, Command *command);
