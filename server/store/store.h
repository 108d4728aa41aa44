// The store: one SQLite file that holds a board and its past. docs/storage.md describes it.
//
// One thread at a time may use a store. Functions that take no Error are writes: they go between
// store_begin() and store_commit(), which reports the first that failed. Reads go outside.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "protocol/records.h"

#define STORE_FILE_NAME "board.sqlite"

typedef struct Store Store;

// Locks the folder and opens its store, or makes an empty one. A NULL folder keeps it in memory.
// A file that is damaged, foreign or from a newer version is refused and left as it is.
Store *store_open(const char *folder, size_t max_history_bytes, Error *error);
// Takes NULL too. Unless it is `sound`, the file is left exactly as it was last written.
void store_close(Store *store, bool sound);
const char *store_path(const Store *store);
// Of the file and its log, as of the last commit.
size_t store_size_bytes(const Store *store);

void store_begin(Store *store);
// On success all of the writes are on disk, and on failure none of them ever will be.
bool store_commit(Store *store, Error *error);

// Upkeep. Each of these is slow beside a commit, and makes its own transactions.

// Whether SQLite's write-ahead log has grown enough to be worth folding into the file.
bool store_log_is_long(const Store *store);
bool store_fold_log(Store *store, Error *error);
// Finds out whether there is room for more than the smallest write.
bool store_probe(Store *store, Error *error);
// Does a bounded part of fitting the history into its budget. It removes any image that no
// checkpoint or save refers to yet.
bool store_tidy(Store *store, bool *finished, Error *error);
// How much journal may follow the newest checkpoint, if the budget is to be kept.
int64_t store_journal_allowance_bytes(const Store *store);

// Copies the folder's store, in use or not, to a new file.
bool store_backup(const char *folder, const char *path, Error *error);

// The status, with the number of the newest journal entry.

// Leaves the locks alone.
void store_put_status(Store *store, const Status *status, int64_t seq);
// `*seq` is 0, and the status untouched, if no board has been stored yet.
bool store_read_status(Store *store, Status *status, int64_t *seq, Error *error);
// Returns an id that no lock has had.
int64_t store_add_lock(Store *store, Rect area);
void store_delete_lock(Store *store, int64_t id);

// Who may come in.

// `seq` is that of their latest edit. Those who edited longest ago are the first to be forgotten.
void store_put_player(Store *store, const Player *player, int64_t seq);
// Whether the player is stored, and otherwise than this. False if that cannot be read.
bool store_player_is_stale(Store *store, const Player *player);
void store_update_player(Store *store, const Player *player);
void store_put_ban(Store *store, const Ban *ban);
// Returns an id that no invite has had.
int64_t store_add_invite(Store *store, const Invite *invite);
// These two return whether there was one.
bool store_delete_ban(Store *store, int64_t player);
bool store_delete_invite(Store *store, int64_t id);

// Players come oldest first.
bool store_read_players(Store *store, void (*visit)(void *context, const Player *player),
                        void *context, Error *error);
bool store_read_bans(Store *store, void (*visit)(void *context, const Ban *ban), void *context,
                     Error *error);
bool store_read_invites(Store *store, void (*visit)(void *context, const Invite *invite),
                        void *context, Error *error);
// Empty if the player is no longer stored.
bool store_read_player_name(Store *store, int64_t id, char name[NAME_SIZE], Error *error);
