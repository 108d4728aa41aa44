// The conflicts of a revert: the edits that it keeps, although they now meet other cells than they
// did when they were made.
#pragma once

#include "board/history/replay.h"

// Starts as {0}.
typedef struct Conflicts {
    Result *result;
    size_t seq_capacity, edit_capacity;
    bool is_cut_short;
} Conflicts;

// Lists them in the result as the replay finds them. Call it before the replay's first slice.
void conflicts_watch(Conflicts *conflicts, Replay *replay, Result *result);
// Adds the names of their players. It needs RESOURCE_STORE, and does nothing unless it watched.
bool conflicts_finish(const Conflicts *conflicts, Store *store, Error *error);
