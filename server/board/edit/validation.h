// Whether an edit may be made: its size, its place, the locks, the world's memory and its price.
#pragma once

#include "board/billing.h"
#include "board/edit/edit.h"
#include "board/parts.h"

// Fails if they are banned.
bool validation_check_sender(const Parts *parts, const Command *command, Error *error);
// Fails, and says that the rule has too few states.
bool validation_refuse_states(const Rule *rule, Error *error);
// Whether the rule's grid and states can hold the pattern's shape.
bool validation_check_pattern(const Status *status, const Pattern *pattern, Error *error);
// Fails, and names the lock.
bool validation_refuse_lock(const Lock *lock, Error *error);
// Whether they may add cells that bring the world to that size.
bool validation_check_memory(const Parts *parts, const Command *command, size_t world_bytes,
                             Error *error);

// How many chunks an edit of theirs may touch.
size_t validation_chunk_limit(const Parts *parts, const Command *command);
// These two fail with ERROR_TOO_LARGE: for too many chunks, and if the cost is more than they can
// ever pay.
bool validation_refuse_chunks(const Parts *parts, const Command *command, Error *error);
bool validation_check_cost(const Parts *parts, const Command *command, int64_t cost, Error *error);

// Checks all but the number of its chunks, which are merged, and gives the price to charge.
bool validation_check(const Parts *parts, const Command *command, const Edit *edit,
                      EditPrice *price, Error *error);
