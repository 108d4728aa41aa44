// Working out the route of a `restore`, `rewind` or `revert`, or why there is none.
#pragma once

#include "board/replay.h"

// Starts as {0}.
typedef struct Plan {
    Route route;
    int64_t searched_seq; // revert: how far the journal has been searched for their first edit
} Plan;

Progress plan_work(Board *board, Plan *plan, const Request *request, Error *error);
