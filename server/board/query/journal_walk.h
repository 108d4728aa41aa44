// The stages that read the present line's entries from the newest back, a slice in each turn.
#pragma once

#include "board/scheduler.h"
#include "store/journal.h"
#include "store/lines.h"

typedef struct JournalWalk {
    // The caller sets these, and leaves the rest {0}.
    const Parts *parts;
    int64_t newest_seq, oldest_seq;
    void (*visit)(void *context, const Entry *entry);
    void *context;
    Next then;

    Line line; // as the walk began; the caller frees it, however the task ends
    JournalSlice slice;
} JournalWalk;

// Returns the task's next stage.
Next journal_walk(JournalWalk *walk);
