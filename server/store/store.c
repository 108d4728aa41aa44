// Opening and closing a store, its transactions, and the care of SQLite's write-ahead log.
#include "store/store.h"

#include "store/file.h"
#include "store/schema.h"
#include "system/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// Reading all of a larger file would hold up the start. Checksums guard what is read of any file.
#define MAX_FULLY_CHECKED_BYTES (256 * MIB)
#define MIN_LOG_BYTES (256 * KIB)
#define MAX_LOG_BYTES (4 * MIB)
#define PROBE_BYTES (64 * KIB)

static bool lock_folder(Store *store, const char *folder, Error *error) {
    store->folder_descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (store->folder_descriptor >= 0 && flock(store->folder_descriptor, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno == EWOULDBLOCK)
        return error_set(error, ERROR_STORAGE, "its folder is in use by another server");
    return error_set(error, ERROR_STORAGE, "%s", strerror(errno));
}

static bool create_file(Store *store, Error *error) {
    Buffer name = {0};
    buffer_printf(&name, "%s-wal", store->path);
    unlink(name.data); // the log of a file that was deleted would spoil the new one
    buffer_truncate(&name, 0);
    buffer_printf(&name, "%s.new", store->path);

    bool done = draft_create(name.data, error);
    if (done) {
        store_connect(store, name.data, SQLITE_OPEN_READWRITE);
        sql_script(store, "PRAGMA page_size = 4096; PRAGMA auto_vacuum = INCREMENTAL;"
                          "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF");
        schema_migrate(store);
        done = sql_finish(store, error);
        sql_close(store);
        done = done && draft_publish(name.data, store->path, error);
    }
    buffer_free(&name);
    return done;
}

static int64_t file_bytes(Store *store) {
    return sql_number(store, "PRAGMA page_count", NULL) * PAGE_BYTES;
}

static void check_file(Store *store) {
    schema_check(store);
    if (file_bytes(store) > (int64_t)MAX_FULLY_CHECKED_BYTES)
        return;
    Statement *row = sql_query(store, "PRAGMA quick_check(1)", NULL);
    if (sql_next(store, row) && strcmp(column_text(row, 0), "ok") != 0)
        sql_damaged(store, column_text(row, 0));
}

static bool open_file(Store *store, const char *folder, Error *error) {
    if (!lock_folder(store, folder, error))
        return false;
    struct stat file;
    if (stat(store->path, &file) != 0) {
        if (errno != ENOENT)
            return error_set(error, ERROR_STORAGE, "%s", strerror(errno));
        if (!create_file(store, error))
            return false;
    } else if (file.st_size == 0) { // SQLite would take it for new, and delete its log
        return error_set(error, ERROR_STORAGE, "the file is damaged: it is empty");
    }
    store_connect(store, store->path, SQLITE_OPEN_READWRITE);
    check_file(store);
    if (!sql_finish(store, error))
        return false;
    if (sqlite3_db_readonly(store->database, "main"))
        return error_set(error, ERROR_STORAGE, "the file is read-only");
    return true;
}

static int64_t log_limit_bytes(const Store *store) {
    return number_max(MIN_LOG_BYTES, number_min(store->max_history_bytes / 8, MAX_LOG_BYTES));
}

// Having this hook also keeps SQLite from folding the log in the middle of someone's edit.
static int note_log_length(void *context, sqlite3 *database, const char *name, int pages) {
    (void)database;
    (void)name;
    Store *store = context;
    if (pages <= store->log_pages)
        store->folded_pages = 0;
    store->log_pages = pages;
    return SQLITE_OK;
}

static bool configure(Store *store, Error *error) {
    Buffer script = {0};
    buffer_printf(&script,
                  "PRAGMA synchronous = FULL;"
                  "PRAGMA secure_delete = OFF; PRAGMA temp_store = MEMORY;"
                  "PRAGMA journal_size_limit = %" PRId64,
                  2 * log_limit_bytes(store));
    sql_script(store, script.data);
    buffer_free(&script);
    sqlite3_wal_hook(store->database, note_log_length, store);
    schema_migrate(store);
    store->size_bytes = file_bytes(store);
    return sql_finish(store, error);
}

Store *store_open(const char *folder, size_t max_history_bytes, Error *error) {
    Store *store = store_make(folder);
    store->max_history_bytes =
        max_history_bytes > INT64_MAX ? INT64_MAX : (int64_t)max_history_bytes;
    if (!folder)
        store_connect(store, store->path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    if ((!folder || open_file(store, folder, error)) && configure(store, error))
        return store;
    error_format(error, ERROR_STORAGE, "cannot open %s: %s", store->path, error->message);
    store_close(store, false);
    return NULL;
}

void store_close(Store *store, bool sound) {
    if (!store)
        return;
    if (sound)
        sqlite3_db_config(store->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    sql_close(store);
    if (store->folder_descriptor >= 0)
        close(store->folder_descriptor);
    free(store->path);
    free(store);
}

const char *store_path(const Store *store) {
    return store->path;
}

size_t store_size_bytes(const Store *store) {
    return (size_t)(store->size_bytes + store->log_pages * PAGE_BYTES);
}

void store_begin(Store *store) {
    // A new file or a backup changes mode only now, so that one that is refused stays untouched.
    if (!store->has_log) {
        sql_script(store, "PRAGMA journal_mode = WAL");
        store->has_log = store->error.code == ERROR_NONE;
    }
    store->writing = true;
    sql_run(store, "BEGIN IMMEDIATE", NULL);
}

static bool finish_transaction(Store *store, Error *error) {
    int64_t size_bytes = file_bytes(store);
    sql_run(store, "COMMIT", NULL);
    store->writing = false;
    if (sql_finish(store, error)) {
        store->size_bytes = size_bytes;
        return true;
    }
    if (!sqlite3_get_autocommit(store->database))
        sqlite3_exec(store->database, "ROLLBACK", NULL, NULL, NULL);
    return false;
}

// Commits a change that means nothing, and that is unlike any other.
static bool write_noise(Store *store, int64_t row, size_t length, Error *error) {
    store_begin(store);
    sql_run(store, "REPLACE INTO scratch VALUES (?, randomblob(?))",
            WITH(NUMBER(row), NUMBER(length)));
    return finish_transaction(store, error);
}

static bool write_little(Store *store, Error *error) {
    return write_noise(store, 1, 16, error);
}

bool store_commit(Store *store, Error *error) {
    if (finish_transaction(store, error))
        return true;
    // If only the sync failed, the log holds the whole transaction, and a crash would bring it to
    // life after we had called it refused. The next write goes over it, so make that write now.
    Error ignored;
    write_little(store, &ignored);
    return false;
}

bool store_log_is_long(const Store *store) {
    return (store->log_pages - store->folded_pages) * PAGE_BYTES >= log_limit_bytes(store);
}

static bool fold(Store *store, Error *error) {
    store->folded_pages = store->log_pages;
    int result =
        sqlite3_wal_checkpoint_v2(store->database, NULL, SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
    if (result != SQLITE_BUSY)
        sql_check(store, result);
    return sql_finish(store, error);
}

bool store_fold_log(Store *store, Error *error) {
    // The first write after a fold starts the log again, for an extra sync. Spare an edit that.
    return fold(store, error) && write_little(store, error);
}

bool store_probe(Store *store, Error *error) {
    return fold(store, error) && write_noise(store, 2, PROBE_BYTES, error);
}
