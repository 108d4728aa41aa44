// Opening a store's file: locking, making and checking it, and the changes that it needs before it
// is served, which are the migration and the suspension of a backup's invites. The boards that
// a backup encloses are taken out before that.
//
// Those changes are first made in a transaction that stays open, in memory. So the board can be
// read from a full disk, and a file that is then refused has not been touched.
#pragma once

#include "store/schema.h"
#include "system/log.h"

// Starts as {0}, but for the first field.
typedef struct Opening {
    bool is_small; // it is not the main board's

    char *folder; // NULL in memory
    char *path;
    int lock;

    bool is_pending; // the connection cannot write until opening_commit() has succeeded
    bool is_backup;
    bool accepts_loss;
    JournalSummary journal;
    int64_t suspended_invites;
} Opening;

// Connects to the folder's store, or to one in memory. It must be ended even if it fails.
bool opening_begin(Opening *opening, Sql *sql, const char *folder, Error *error);
// Writes the pending changes, on a new connection. If that fails, they are pending as before.
bool opening_commit(Opening *opening, Sql *sql, Error *error);
void opening_log(const Opening *opening, const Log *log);
// Unlocks the folder.
void opening_end(Opening *opening);
