// The server's fixed limits. Those that a flag sets are in the option table of `serve`, and those
// on a request's own fields are in protocol/. docs/security.md says what happens past each.
#pragma once

#include "base/duration.h"

#include <stddef.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)

// Rates. A new identity is free, so each also holds for a whole address, at a multiple.
#define ADDRESS_RATE_FACTOR 5
#define EDIT_BURST_SECONDS 10
#define EDIT_COST_PER_CHUNK 64

// The board.
#define FRAME_INTERVAL_NS (SECOND_NS / 30)
#define MAX_STORED_PLAYERS 100000
#define MAX_AUTOMATIC_SAVES 20
#define MAX_PARSED_CELLS 200000

// The network.
#define FRAGMENT_BYTES (64 * KIB)

// The hub.
