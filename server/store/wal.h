// Finding damage in SQLite's write-ahead log (WAL). SQLite itself drops every frame from the first
// bad one on, without an error.
//
// This process must have no connection to the store: closing a file would drop its locks.
#pragma once

#include "base/error.h"

// Whether the owner has agreed to go on without the commits that a damaged WAL has lost. They do so
// by making a file in the store's folder.
bool wal_loss_is_accepted(const char *folder);
// The agreement holds for one start.
void wal_end_acceptance(const char *folder);

// Fails if SQLite would drop a commit, and says how to go on. It writes nothing.
bool wal_check(const char *folder, Error *error);
// Cuts a damaged WAL back to its last good commit.
bool wal_cut(const char *folder, Error *error);
// Marks the bytes of a database, which no connection has open, as using a WAL.
void wal_turn_on(char *database);
// Removes the WAL and its index.
void wal_remove(const char *folder);
