// Copying a store while a server may be writing to it.
#include "store/backup.h"

#include "store/checksums.h"
#include "store/schema.h"
#include "store/wal.h"
#include "system/file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// When the store and its WAL were last written.
typedef struct Stamp {
    struct timespec file, wal;
} Stamp;

typedef struct Source {
    Sql *sql;
    Buffer path, wal_path;
    bool is_unlocked; // so only its stamp can show that nothing wrote to it meanwhile
    Stamp stamp;
} Source;

static Stamp read_stamp(const Source *source) {
    struct stat file;
    struct stat wal;
    Stamp stamp = {0};
    if (stat(source->path.data, &file) == 0)
        stamp.file = file.st_mtim;
    if (stat(source->wal_path.data, &wal) == 0 && wal.st_size > 0)
        stamp.wal = wal.st_mtim;
    return stamp;
}

// SQLite's locks are in a file that a full or read-only folder may have no room for. A server that
// is writing has made that file, so without it we can do without locks.
static void connect_source(Source *source) {
    Sql *sql = source->sql;
    Error ignored;
    sql_connect(sql, source->path.data, SQL_READ_ONLY);
    sql_script(sql, "PRAGMA user_version");
    source->is_unlocked = !sql_finish(sql, &ignored);
    if (source->is_unlocked) {
        source->stamp = read_stamp(source);
        bool has_wal = access(source->wal_path.data, F_OK) == 0;
        sql_connect(sql, source->path.data, has_wal ? SQL_UNLOCKED : SQL_IMMUTABLE);
    }
    checksums_define(sql);
}

static bool open_source(Source *source, const char *folder, Error *error) {
    if (access(source->path.data, R_OK) != 0)
        return error_set(error, ERROR_STORAGE, "%s", strerror(errno));
    if (!wal_loss_is_accepted(folder) && !wal_check(folder, error))
        return false;
    connect_source(source);
    sql_script(source->sql, "BEGIN");
    schema_check(source->sql);
    sql_script(source->sql, "COMMIT");
    return sql_finish(source->sql, error);
}

// It reads in one transaction, which in WAL mode holds up no writer.
static bool write_copy(void *context, const char *draft, Error *error) {
    const Source *source = context;
    Sql *sql = source->sql;
    // SQLite would take a relative name that starts with "file:" for a URI.
    sql_run(sql, "VACUUM INTO ? || ?", WITH(TEXT(draft[0] == '/' ? "" : "./"), TEXT(draft)));
    Stamp stamp = read_stamp(source);
    if (source->is_unlocked && memcmp(&stamp, &source->stamp, sizeof stamp) != 0)
        sql_fail(sql, "the board changed while it was being copied; try again");
    return sql_finish(sql, error);
}

static bool copy(Source *source, const char *path, Error *error) {
    struct stat existing;
    if (lstat(path, &existing) == 0)
        return error_set(error, ERROR_STORAGE, "it exists already");
    return file_replace(path, FILE_MODE_PRIVATE, write_copy, source, error);
}

bool store_backup(const char *folder, const char *path, Error *error) {
    Source source = {.sql = sql_create()};
    buffer_printf(&source.path, "%s/" STORE_FILE_NAME, folder);
    buffer_printf(&source.wal_path, "%s-wal", source.path.data);
    bool done = false;
    if (!open_source(&source, folder, error))
        error_format(error, ERROR_STORAGE, "cannot read %s: %s", source.path.data, error->message);
    else if (!copy(&source, path, error))
        error_format(error, ERROR_STORAGE, "cannot back up to %s: %s", path, error->message);
    else
        done = true;
    sql_destroy(source.sql);
    buffer_free(&source.path);
    buffer_free(&source.wal_path);
    return done;
}
