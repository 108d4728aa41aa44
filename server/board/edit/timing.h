// Timed pastes, which wait for a generation of the running board. No other request waits for them.
#pragma once

#include "board/parts.h"

// Whether a pattern is small enough to be aimed or timed.
bool timing_check_size(const Pattern *pattern, Error *error);
// In how many generations from this one the request's `at_generation` and `period` fall due.
bool timing_find_delay(const Request *request, int64_t generation, int64_t *delay, Error *error);

// For a paste whose pattern has been read. OUTCOME_AGAIN if it is to be made now. Else the handler
// is to return the outcome, and is called again when it is due.
Outcome timing_await(const Parts *parts, Command *command);
