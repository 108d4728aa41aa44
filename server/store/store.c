// Opening and closing a store, its transactions, and the care of SQLite's write-ahead log.
#include "store/store.h"

#include "base/memory.h"
#include "store/schema.h"
#include "system/file.h"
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
#define MIN_WAL_BYTES (256 * KIB)
#define MAX_WAL_BYTES (4 * MIB)
#define PROBE_BYTES (64 * KIB)

struct Store {
    Sql *sql;
    char *path;
    int folder_descriptor; // holds the lock; -1 in memory
    bool writing;
    int64_t max_history_bytes;
    int64_t size_bytes;
    bool has_wal;
    int64_t wal_pages;
    int64_t checkpointed_pages; // how long the WAL was at its last checkpoint
};

static bool lock_folder(Store *store, const char *folder, Error *error) {
    store->folder_descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (store->folder_descriptor >= 0 && flock(store->folder_descriptor, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno == EWOULDBLOCK)
        return error_set(error, ERROR_STORAGE, "its folder is in use by another server");
    return error_set(error, ERROR_STORAGE, "%s", strerror(errno));
}

static bool write_empty_store(void *context, const char *draft, Error *error) {
    Sql *sql = context;
    sql_connect(sql, draft, SQL_READ_WRITE);
    sql_script(sql, "PRAGMA page_size = 4096; PRAGMA auto_vacuum = INCREMENTAL;"
                    "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF");
    schema_migrate(sql);
    return sql_finish(sql, error);
}

static bool create_file(Store *store, Error *error) {
    Buffer name = {0};
    buffer_printf(&name, "%s-wal", store->path);
    unlink(name.data); // the WAL of a file that was deleted would spoil the new one
    buffer_free(&name);
    return file_replace(store->path, FILE_MODE_PRIVATE, write_empty_store, store->sql, error);
}

static int64_t file_bytes(Store *store) {
    return sql_number(store->sql, "PRAGMA page_count", NULL) * PAGE_BYTES;
}

static void check_file(Store *store) {
    schema_check(store->sql);
    if (file_bytes(store) > (int64_t)MAX_FULLY_CHECKED_BYTES)
        return;
    Statement *row = sql_query(store->sql, "PRAGMA quick_check(1)", NULL);
    if (sql_next(store->sql, row) && strcmp(column_text(row, 0), "ok") != 0)
        sql_damaged(store->sql, column_text(row, 0));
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
    sql_connect(store->sql, store->path, SQL_READ_WRITE);
    check_file(store);
    if (!sql_finish(store->sql, error))
        return false;
    if (sqlite3_db_readonly(sql_handle(store->sql), "main"))
        return error_set(error, ERROR_STORAGE, "the file is read-only");
    return true;
}

static int64_t wal_limit_bytes(const Store *store) {
    return number_max(MIN_WAL_BYTES, number_min(store->max_history_bytes / 8, MAX_WAL_BYTES));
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

static bool configure(Store *store, Error *error) {
    Buffer script = {0};
    buffer_printf(&script,
                  "PRAGMA synchronous = FULL;"
                  "PRAGMA secure_delete = OFF; PRAGMA temp_store = MEMORY;"
                  "PRAGMA journal_size_limit = %" PRId64,
                  2 * wal_limit_bytes(store));
    sql_script(store->sql, script.data);
    buffer_free(&script);
    sqlite3_wal_hook(sql_handle(store->sql), note_wal_length, store);
    schema_migrate(store->sql);
    store->size_bytes = file_bytes(store);
    return sql_finish(store->sql, error);
}

Store *store_open(const char *folder, size_t max_history_bytes, Error *error) {
    Buffer path = {0};
    buffer_printf(&path, "%s/" STORE_FILE_NAME, folder ? folder : ":memory:");
    Store *store = memory_alloc(sizeof *store);
    *store = (Store){.sql = sql_create(), .path = path.data, .folder_descriptor = -1};
    store->max_history_bytes =
        max_history_bytes > INT64_MAX ? INT64_MAX : (int64_t)max_history_bytes;
    if (!folder)
        sql_connect(store->sql, NULL, SQL_READ_WRITE);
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
        sqlite3_db_config(sql_handle(store->sql), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    sql_destroy(store->sql);
    if (store->folder_descriptor >= 0)
        close(store->folder_descriptor);
    free(store->path);
    free(store);
}

const char *store_path(const Store *store) {
    return store->path;
}

size_t store_size_bytes(const Store *store) {
    return (size_t)(store->size_bytes + store->wal_pages * PAGE_BYTES);
}

Sql *store_sql(Store *store) {
    return store->sql;
}

bool store_is_writing(const Store *store) {
    return store->writing;
}

int64_t store_max_history_bytes(const Store *store) {
    return store->max_history_bytes;
}

void store_begin(Store *store) {
    // A new file or a backup changes mode only now, so that one that is refused stays untouched.
    if (!store->has_wal) {
        sql_script(store->sql, "PRAGMA journal_mode = WAL");
        store->has_wal = !sql_has_failed(store->sql);
    }
    store->writing = true;
    sql_run(store->sql, "BEGIN IMMEDIATE", NULL);
}

static bool finish_transaction(Store *store, Error *error) {
    int64_t size_bytes = file_bytes(store);
    sql_run(store->sql, "COMMIT", NULL);
    store->writing = false;
    if (sql_finish(store->sql, error)) {
        store->size_bytes = size_bytes;
        return true;
    }
    if (!sqlite3_get_autocommit(sql_handle(store->sql)))
        sqlite3_exec(sql_handle(store->sql), "ROLLBACK", NULL, NULL, NULL);
    return false;
}

// Commits a change that means nothing, and that is unlike any other.
static bool write_noise(Store *store, int64_t row, size_t length, Error *error) {
    store_begin(store);
    sql_run(store->sql, "REPLACE INTO scratch VALUES (?, randomblob(?))",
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

bool store_wal_is_long(const Store *store) {
    return (store->wal_pages - store->checkpointed_pages) * PAGE_BYTES >= wal_limit_bytes(store);
}

static bool checkpoint_wal(Store *store, Error *error) {
    store->checkpointed_pages = store->wal_pages;
    int result = sqlite3_wal_checkpoint_v2(sql_handle(store->sql), NULL, SQLITE_CHECKPOINT_PASSIVE,
                                           NULL, NULL);
    if (result != SQLITE_BUSY)
        sql_check(store->sql, result);
    return sql_finish(store->sql, error);
}

bool store_checkpoint_wal(Store *store, Error *error) {
    // The first write after a checkpoint starts the WAL again, for an extra sync. Spare an edit
    // that.
    return checkpoint_wal(store, error) && write_little(store, error);
}

bool store_probe(Store *store, Error *error) {
    return checkpoint_wal(store, error) && write_noise(store, 2, PROBE_BYTES, error);
}
