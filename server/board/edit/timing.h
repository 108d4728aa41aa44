// Timed pastes, which wait for a generation of the running board. No other request waits for them.
#pragma once

#include "board/parts.h"

// Whether a pattern is small enough to be aimed or timed.
bool timing_check_size(const Pattern *pattern, Error *error);
// In how many generations from this one the request's `at_generation` and `period` fall due.
bool timing_find_delay(const Request *request, int64_t generation, int64_t *delay, Error *error);

// Whether a paste whose pattern has been read is to be made now. If not, the handler is to return
// `outcome`, and unless the paste has failed is called again when it is due.
bool timing_is_due(const Parts *parts, Command *command, Outcome *outcome);
