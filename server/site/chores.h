// The chores of a board's life, which may block. Each is a job that touches nothing but its own
// fields, so that any thread may run it.
#pragma once

#include "board/board.h"
#include "store/site/blank.h"
#include "store/site/folders.h"
#include "store/site/summary.h"
#include "system/worker.h"

typedef enum ChoreKind {
    CHORE_CREATE,   // from the config's founding; it leaves the board closed, but opens a sandbox
    CHORE_READ,     // the summary of one that is closed
    CHORE_OPEN,     // checks it, replays it, and gives `board` and `channel`
    CHORE_CLOSE,    // takes those two
    CHORE_WITHDRAW, // deletes it for good, open or not, and gives `draft`
    CHORE_REMOVE,   // takes that, and the other two if it is open
} ChoreKind;

typedef struct Chore {
    Job job; // first, so that the job is the chore
    ChoreKind kind;
    const char *data;   // the site's folder, or NULL for a board in memory
    BoardConfig config; // with no folder
    Blank *blank;       // to create one
    Board *board;
    Channel *channel;
    Buffer draft;

    Error error;
    // After the board has been created, read or closed, unless it is the main one.
    Summary summary;
    FolderUsage usage;
} Chore;

Chore *chore_create(ChoreKind kind, const char *data, const BoardConfig *config);
// It leaves `board` and `channel` alone.
void chore_destroy(Chore *chore);
