// The store: one SQLite file that holds a board and its past. docs/storage.md describes it.
//
// One thread at a time may use a store. Functions that take no Error are writes: they go between
// store_begin() and store_commit(), which reports the first that failed. Reads go outside.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "protocol/records.h"
#include "system/log.h"

#define STORE_FILE_NAME "board.sqlite"

typedef struct Store Store;

// Locks the folder and opens its store, or makes an empty one. A NULL folder keeps it in memory.
// A file that is damaged, foreign or from a newer version is refused and left as it is. Nothing is
// written to the file before the first store_begin(), so it opens on a full disk.
Store *store_open(const char *folder, size_t max_history_bytes, Error *error);
// The same for a board other than the main one, whose lock covers it. It takes little memory and
// has no reserve. Its file must be there.
Store *store_open_small(const char *folder, size_t max_history_bytes, Error *error);
// Logs what the owner must know of the opening: commits that were lost, and invites suspended.
void store_log_opening(const Store *store, const Log *log);
// Takes NULL too. Unless it is `sound`, the file is left exactly as it was last written.
void store_close(Store *store, bool sound);
const char *store_path(const Store *store);
// Of the file and its log, as of the last commit.
size_t store_size_bytes(const Store *store);

void store_begin(Store *store);
// The same, for a transaction that frees space. It may use the space that is held in reserve.
void store_begin_freeing(Store *store);
// On success all of the writes are on disk, and on failure none of them ever will be.
bool store_commit(Store *store, Error *error);
// Whether a write failed for lack of space.
bool store_error_is_full_disk(const Error *error);
// From a failed write until the disk has room to spare.
bool store_is_short_of_space(const Store *store);

// Upkeep. Each of these is slow beside a commit, and makes its own transactions.

// Whether SQLite's write-ahead log (WAL) has grown enough to be worth a WAL checkpoint.
bool store_wal_is_long(const Store *store);
// Copies the WAL into the file. This has nothing to do with a board's checkpoints.
bool store_checkpoint_wal(Store *store, Error *error);
// Finds out whether there is room for more than the smallest write.
bool store_probe(Store *store, Error *error);

// For the other modules of this folder.

typedef struct Sql Sql;

Sql *store_sql(Store *store);
// Whether it is between store_begin() and its commit.
bool store_is_writing(const Store *store);
int64_t store_max_history_bytes(const Store *store);
