// What the site needs to know of a board that is not open, read without opening it.
//
// There is no catalogue on disk beside the boards' own files, so none can disagree with them.
#pragma once

#include "store/site/cards.h"

typedef struct Summary {
    Status status; // only what a list of boards shows
    int64_t seq;
    StoredCard stored;
} Summary;

// The summary starts as {0}, and its thumbnail must be freed even on failure. The store must not be
// open in this process. It is left as it is.
bool summary_read(const char *folder, Summary *summary, Error *error);
