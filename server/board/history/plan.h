// Working out the route of a `restore`, `rewind` or `revert`, or why there is none.
#pragma once

#include "board/history/replay.h"

// Starts as {0}.
typedef struct Plan {
    Route route;
    bool is_unfinished;   // the planner must be called again
    int64_t searched_seq; // revert: how far the journal has been searched for their first edit
} Plan;

// Does a slice of the planning. It needs RESOURCE_STORE.
typedef bool Planner(const Parts *parts, const Request *request, Plan *plan, Error *error);

Planner plan_restore, plan_rewind, plan_revert;
