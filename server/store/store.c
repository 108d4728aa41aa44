// A store's life, its transactions, and the care of its write-ahead log (WAL) and its disk space.
//
// A full disk can always be freed from inside, because of two rules:
//
// - A commit first allocates what the file will grow by. So a WAL checkpoint needs no new space,
//   and the WAL can always be used again from its start.
// - The file grows only while the reserve is whole, but for a transaction that frees space.
#include "store/store.h"

#include "base/memory.h"
#include "store/checksums.h"
#include "store/opening.h"
#include "store/reserve.h"
#include "system/limits.h"

#include <errno.h>
#include <inttypes.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

#define SHORT_WAL_BYTES (64 * KIB) // while space is short
#define MIN_WAL_BYTES (256 * KIB)
#define MAX_WAL_BYTES (4 * MIB)
#define SMALL_CACHE_PAGES 16
#define PROBE_BYTES (64 * KIB)
// The reserve holds one round of tidying, and the lists of free pages that deleting everything
// would write.
#define MIN_RESERVE_BYTES ((int64_t)MIB)
#define FILE_BYTES_PER_RESERVE_BYTE 256

struct Store {
    Sql *sql;
    Opening opening;
    Reserve *reserve;
    int64_t max_history_bytes;
    int64_t size_bytes;
    int64_t wal_pages;
    int64_t checkpointed_pages; // how long the WAL was at its last checkpoint
    bool is_writing;
    bool is_freeing;
    bool is_short_of_space;
};

static int64_t usual_wal_limit_bytes(const Store *store) {
    if (store->opening.is_small)
        return MIN_WAL_BYTES;
    return number_max(MIN_WAL_BYTES, number_min(store->max_history_bytes / 8, MAX_WAL_BYTES));
}

static int64_t wal_limit_bytes(const Store *store) {
    return store->is_short_of_space ? (int64_t)SHORT_WAL_BYTES : usual_wal_limit_bytes(store);
}

static int64_t reserve_bytes(const Store *store) {
    return MIN_RESERVE_BYTES + store->size_bytes / FILE_BYTES_PER_RESERVE_BYTE;
}

// Having this hook also keeps SQLite from making a WAL checkpoint in the middle of someone's edit.
static int note_wal_length(void *context, sqlite3 *database, const char *name, int pages) {
    (void)database;
    (void)name;
    Store *store = context;
    if (pages <= store->wal_pages)
        store->checkpointed_pages = 0;
    store->wal_pages = pages;
    return SQLITE_OK;
}

static void limit_wal_file(Store *store) {
    sql_format(store->sql, "PRAGMA journal_size_limit = %" PRId64, 2 * wal_limit_bytes(store));
}

static void configure_connection(Store *store) {
    sqlite3 *database = sql_handle(store->sql);
    sqlite3_wal_hook(database, note_wal_length, store);
    // Without a chunk size, SQLite ignores a request to allocate.
    sqlite3_file_control(database, "main", SQLITE_FCNTL_CHUNK_SIZE, &(int){PAGE_BYTES});
    limit_wal_file(store);
    if (store->opening.is_small)
        sql_format(store->sql, "PRAGMA cache_size = %d", SMALL_CACHE_PAGES);
    store->size_bytes = sql_file_bytes(store->sql);
}

static Store *open_store(Opening opening, const char *folder, size_t max_history_bytes,
                         Error *error) {
    Store *store = memory_alloc(sizeof *store);
    store->opening = opening;
    store->sql = sql_create();
    store->reserve = reserve_create(opening.is_small ? NULL : folder);
    store->max_history_bytes =
        max_history_bytes > INT64_MAX ? INT64_MAX : (int64_t)max_history_bytes;
    if (opening_begin(&store->opening, store->sql, folder, error)) {
        configure_connection(store);
        if (sql_finish(store->sql, error))
            return store;
    }
    error_format(error, ERROR_STORAGE, "cannot open %s: %s", store_path(store), error->message);
    store_close(store, false);
    return NULL;
}

Store *store_open(const char *folder, size_t max_history_bytes, Error *error) {
    return open_store((Opening){0}, folder, max_history_bytes, error);
}

Store *store_open_small(const char *folder, size_t max_history_bytes, Error *error) {
    return open_store((Opening){.is_small = true}, folder, max_history_bytes, error);
}

void store_log_opening(const Store *store, const Log *log) {
    opening_log(&store->opening, log);
}

void store_close(Store *store, bool sound) {
    if (!store)
        return;
    bool may_write = sound && !store->opening.is_pending;
    if (may_write)
        sqlite3_db_config(sql_handle(store->sql), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    sql_destroy(store->sql);
    if (may_write) // the WAL has gone, and may have had some of its space
        reserve_hold(store->reserve, reserve_bytes(store));
    reserve_destroy(store->reserve);
    opening_end(&store->opening);
    free(store);
}

const char *store_path(const Store *store) {
    return store->opening.path;
}

size_t store_size_bytes(const Store *store) {
    return (size_t)(store->size_bytes + store->wal_pages * PAGE_BYTES);
}

Sql *store_sql(Store *store) {
    return store->sql;
}

bool store_is_writing(const Store *store) {
    return store->is_writing;
}

bool store_is_short_of_space(const Store *store) {
    return store->is_short_of_space;
}

int64_t store_max_history_bytes(const Store *store) {
    return store->max_history_bytes;
}

bool store_error_is_full_disk(const Error *error) {
    return error->code == ERROR_STORAGE && strstr(error->message, SQL_DISK_FULL);
}

static void finish_opening(Store *store) {
    Error error;
    reserve_hold(store->reserve, 0);
    if (opening_commit(&store->opening, store->sql, &error))
        configure_connection(store);
    else
        sql_fail(store->sql, error.message);
}

void store_begin(Store *store) {
    if (store->opening.is_pending)
        finish_opening(store);
    store->is_writing = true;
    sql_run(store->sql, "BEGIN IMMEDIATE", NULL);
}

static void checkpoint_wal(Store *store) {
    if (store->opening.is_pending)
        return;
    store->checkpointed_pages = store->wal_pages;
    limit_wal_file(store);
    errno = 0;
    int result = sqlite3_wal_checkpoint_v2(sql_handle(store->sql), NULL, SQLITE_CHECKPOINT_PASSIVE,
                                           NULL, NULL);
    if (result != SQLITE_BUSY)
        sql_check(store->sql, result);
}

void store_begin_freeing(Store *store) {
    reserve_hold(store->reserve, 0);
    store->is_freeing = true;
    if (store->is_short_of_space) {
        Error ignored; // the WAL may have room at its end all the same
        checkpoint_wal(store);
        sql_finish(store->sql, &ignored);
    }
    store_begin(store);
}

static void allocate_growth(Store *store, sqlite3_int64 size_bytes) {
    if (size_bytes <= store->size_bytes || !store->opening.folder)
        return;
    if ((!store->is_freeing && !reserve_hold(store->reserve, reserve_bytes(store))) ||
        sqlite3_file_control(sql_handle(store->sql), "main", SQLITE_FCNTL_SIZE_HINT, &size_bytes) !=
            SQLITE_OK)
        sql_fail(store->sql, SQL_DISK_FULL);
}

static bool finish_transaction(Store *store, Error *error) {
    checksums_finish_transaction(store->sql);
    int64_t size_bytes = sql_file_bytes(store->sql);
    allocate_growth(store, size_bytes);
    sql_run(store->sql, "COMMIT", NULL);
    store->is_writing = false;
    if (sql_finish(store->sql, error)) {
        store->size_bytes = size_bytes;
        return true;
    }
    store->is_short_of_space = true;
    if (!store->opening.is_pending && !sqlite3_get_autocommit(sql_handle(store->sql)))
        sqlite3_exec(sql_handle(store->sql), "ROLLBACK", NULL, NULL, NULL);
    return false;
}

// Commits a change that means nothing, and that is unlike any other.
static bool write_noise(Store *store, size_t length, Error *error) {
    store_begin(store);
    sql_run(store->sql, "REPLACE INTO scratch VALUES (1, randomblob(?))", WITH(NUMBER(length)));
    return finish_transaction(store, error);
}

static bool write_little(Store *store, Error *error) {
    return write_noise(store, 16, error);
}

// The first write after a checkpoint starts the WAL again, which takes an extra sync and cuts its
// file down to size. This spares an edit that.
static bool restart_wal(Store *store, Error *error) {
    checkpoint_wal(store);
    return write_little(store, error);
}

static void refill_reserve(Store *store) {
    if (reserve_hold(store->reserve, reserve_bytes(store)))
        return;
    store->is_short_of_space = true;
    if (store->is_freeing && !store->opening.is_pending) { // the WAL has the space
        Error ignored;
        restart_wal(store, &ignored);
        reserve_hold(store->reserve, reserve_bytes(store));
    }
}

bool store_commit(Store *store, Error *error) {
    bool committed = finish_transaction(store, error);
    // If only the sync failed, the WAL holds the whole transaction, and it would be there after a
    // crash although we had refused it. The next write goes over it, so make that write now.
    Error ignored;
    if (!committed && !store->opening.is_pending)
        write_little(store, &ignored);
    if (store->is_freeing || store->opening.is_pending)
        refill_reserve(store);
    // Tidying follows opening and other rare work, whose statements are most of a small store.
    if (store->is_freeing && store->opening.is_small)
        sql_release_memory(store->sql);
    store->is_freeing = false;
    return committed;
}

bool store_wal_is_long(const Store *store) {
    return (store->wal_pages - store->checkpointed_pages) * PAGE_BYTES >= wal_limit_bytes(store);
}

bool store_checkpoint_wal(Store *store, Error *error) {
    if (!restart_wal(store, error))
        return false;
    // Space is no longer short once there is room for a WAL of the usual length.
    if (store->is_short_of_space) {
        int64_t wanted = reserve_bytes(store) + 2 * usual_wal_limit_bytes(store);
        store->is_short_of_space = !reserve_hold(store->reserve, wanted);
        reserve_hold(store->reserve, reserve_bytes(store));
    }
    return true;
}

bool store_probe(Store *store, Error *error) {
    return store_checkpoint_wal(store, error) && write_noise(store, PROBE_BYTES, error) &&
           write_little(store, error);
}
