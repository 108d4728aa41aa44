// Reads RLE.
#pragma once

#include "pattern/reader.h"

// The states 1 to 24. Higher ones have a prefix too: "pA" to "pX", "qA" and so on.
#define RLE_STATE_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWX"

enum {
    RLE_STATES_PER_PREFIX = sizeof RLE_STATE_LETTERS - 1
};

bool rle_read(Reader *reader);
