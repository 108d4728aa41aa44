// Opening a store's file.
#include "store/opening.h"

#include "base/memory.h"
#include "store/checksums.h"
#include "store/site/enclosure.h"
#include "store/store.h"
#include "store/wal.h"
#include "system/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static void connect_in_mode(Sql *sql, const char *path, SqlMode mode) {
    sql_connect(sql, path, mode);
    checksums_define(sql);
    sql_script(sql, "PRAGMA temp_store = MEMORY; PRAGMA secure_delete = OFF;"
                    "PRAGMA synchronous = FULL; PRAGMA user_version");
}

// Returns false if it had to shut other processes out, which is the only way to read a WAL when
// there is no room for its index.
static bool connect_to_read(const Opening *opening, Sql *sql) {
    Error ignored;
    connect_in_mode(sql, opening->path, SQL_READ_WRITE);
    if (sql_finish(sql, &ignored))
        return true;
    connect_in_mode(sql, opening->path, SQL_EXCLUSIVE);
    return false;
}

static bool lock_folder(Opening *opening, Error *error) {
    opening->lock = open(opening->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (opening->lock >= 0 && flock(opening->lock, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno == EWOULDBLOCK)
        return error_set(error, ERROR_STORAGE, "its folder is in use by another server");
    return error_set(error, ERROR_STORAGE, "%s", strerror(errno));
}

static bool write_empty_store(void *context, const char *path, Error *error) {
    Sql *sql = context;
    connect_in_mode(sql, path, SQL_READ_WRITE);
    sql_script(sql, "PRAGMA page_size = 4096; PRAGMA auto_vacuum = INCREMENTAL;"
                    "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; BEGIN");
    schema_migrate(sql, (JournalSummary){0});
    sql_script(sql, "COMMIT");
    return sql_finish(sql, error);
}

static bool find_or_make_file(Opening *opening, Sql *sql, Error *error) {
    struct stat file;
    if (stat(opening->path, &file) != 0) {
        if (errno != ENOENT || opening->is_small)
            return error_set(error, ERROR_STORAGE, "%s", strerror(errno));
        wal_remove(opening->folder); // that of a file that was deleted would spoil the new one
        return file_replace(opening->path, FILE_MODE_PRIVATE, write_empty_store, sql, error);
    }
    if (file.st_size == 0) // SQLite would take it for new, and delete its WAL
        return error_set(error, ERROR_STORAGE, "the file is damaged: it is empty");
    opening->accepts_loss = wal_loss_is_accepted(opening->folder);
    return opening->accepts_loss ? wal_cut(opening->folder, error)
                                 : wal_check(opening->folder, error);
}

// Within a transaction. An invite may have been revoked since the backup, or in a lost commit. The
// first of a small board is its maker's, and is spared so that there is an owner to confirm the
// rest.
static void make_changes(Opening *opening, Sql *sql) {
    schema_migrate(sql, opening->journal);
    checksums_attach(sql);
    if (opening->is_backup || opening->accepts_loss)
        opening->suspended_invites =
            sql_run(sql,
                    "UPDATE invites SET suspended = TRUE"
                    " WHERE (role IN (?, ?, ?) OR moderator) AND id > ?",
                    WITH(TEXT(role_name(ROLE_OPERATOR)), TEXT(role_name(ROLE_OWNER)),
                         TEXT(role_name(ROLE_ADMIN)), NUMBER(opening->is_small)));
    if (opening->is_backup)
        enclosure_clear(sql);
}

static void make_changes_in_memory(Opening *opening, Sql *sql) {
    if (opening->is_backup)
        sql_script(sql, "PRAGMA journal_mode = MEMORY");
    sql_script(sql, "PRAGMA cache_spill = OFF; BEGIN");
    make_changes(opening, sql);
}

// Every release's backups are in rollback mode, and a file that has been served is in WAL mode.
static bool is_backup(Sql *sql) {
    return sql_number(sql, "SELECT journal_mode != 'wal' FROM pragma_journal_mode", NULL);
}

static bool open_file(Opening *opening, Sql *sql, Error *error) {
    if ((!opening->is_small && !lock_folder(opening, error)) ||
        !find_or_make_file(opening, sql, error))
        return false;
    bool is_exclusive = !connect_to_read(opening, sql);
    schema_check(sql);
    if (sqlite3_db_readonly(sql_handle(sql), "main"))
        sql_fail(sql, "the file is read-only");

    bool is_current = schema_is_current(sql);
    if (!is_current)
        opening->journal = schema_summarize_journal(sql);
    opening->is_backup = is_backup(sql);
    if (opening->is_backup && is_current && !opening->is_small)
        enclosure_unpack(sql, opening->folder);
    opening->is_pending =
        !is_current || opening->is_backup || opening->accepts_loss || is_exclusive;
    if (opening->is_pending)
        make_changes_in_memory(opening, sql);
    else
        checksums_attach(sql);
    return sql_finish(sql, error);
}

bool opening_begin(Opening *opening, Sql *sql, const char *folder, Error *error) {
    Buffer path = {0};
    buffer_printf(&path, "%s/" STORE_FILE_NAME, folder ? folder : ":memory:");
    opening->path = path.data;
    opening->lock = -1;
    if (folder) {
        opening->folder = memory_copy(folder, strlen(folder));
        return open_file(opening, sql, error);
    }
    if (!write_empty_store(sql, NULL, error))
        return false;
    checksums_attach(sql);
    return sql_finish(sql, error);
}

bool opening_commit(Opening *opening, Sql *sql, Error *error) {
    connect_in_mode(sql, opening->path, SQL_READ_WRITE);
    sql_script(sql, "BEGIN IMMEDIATE");
    make_changes(opening, sql);
    // In this order, so that a crash cannot leave a backup that looks as if it had been served.
    sql_script(sql, "COMMIT; PRAGMA journal_mode = WAL");
    if (sql_finish(sql, error)) {
        if (opening->accepts_loss)
            wal_end_acceptance(opening->folder);
        opening->is_pending = false;
        return true;
    }
    connect_to_read(opening, sql);
    make_changes_in_memory(opening, sql);
    Error ignored; // reads will fail, and say why
    sql_finish(sql, &ignored);
    return false;
}

void opening_log(const Opening *opening, const Log *log) {
    if (opening->accepts_loss)
        log_write(log, LOG_LEVEL_WARNING,
                  "carrying on without any changes that were lost from %s-wal; check the guests' "
                  "role, the bans and the locks",
                  opening->path);
    if (opening->suspended_invites)
        log_write(log, LOG_LEVEL_WARNING,
                  "%s, so its invites above editor are suspended: %" PRId64
                  " in all. `lifeboard ctl confirm-invite ID` or the page's list of invites "
                  "confirms one",
                  opening->is_backup ? "this board is a backup"
                                     : "this board may have lost changes",
                  opening->suspended_invites);
}

void opening_end(Opening *opening) {
    if (opening->lock >= 0)
        close(opening->lock);
    free(opening->folder);
    free(opening->path);
}
