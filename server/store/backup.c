// Copying stores while a server may be writing to them.
#include "store/backup.h"

#include "store/checksums.h"
#include "store/schema.h"
#include "store/site/enclosure.h"
#include "store/site/folders.h"
#include "store/wal.h"
#include "system/file.h"

#include <errno.h>
#include <fcntl.h>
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

static Source source_make(const char *folder) {
    Source source = {.sql = sql_create()};
    buffer_printf(&source.path, "%s/" STORE_FILE_NAME, folder);
    buffer_printf(&source.wal_path, "%s-wal", source.path.data);
    return source;
}

static void source_free(Source *source) {
    sql_destroy(source->sql);
    buffer_free(&source->path);
    buffer_free(&source->wal_path);
}

// The site

typedef struct Backup {
    const char *folder;
    Source main;
    const char *draft;
    Sql *sql;     // to the draft, once there is a board to enclose
    Buffer tried; // the boards' names, each between slashes
    int left_out; // boards
    Error mishap; // of the first of those
} Backup;

static void connect_draft(Backup *backup) {
    backup->sql = sql_create();
    sql_connect(backup->sql, backup->draft, SQL_READ_WRITE);
    sql_script(backup->sql, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
}

// SQLite would make it readable by all.
static bool make_empty(const char *path, Error *error) {
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE_PRIVATE);
    return (file >= 0 && close(file) == 0) ||
           error_set(error, ERROR_STORAGE, "%s", strerror(errno));
}

static void enclose_board(void *context, const char *name) {
    Backup *backup = context;
    char key[BOARD_NAME_SIZE + 2];
    snprintf(key, sizeof key, "/%s/", name);
    if (backup->tried.data && strstr(backup->tried.data, key))
        return;
    buffer_append_text(&backup->tried, key);
    if (!backup->sql)
        connect_draft(backup);
    Buffer folder = folders_path(backup->folder, name);
    Buffer copy = {0};
    buffer_printf(&copy, "%s-board", backup->draft);
    Source source = source_make(folder.data);
    Error error;
    if (!open_source(&source, folder.data, &error)) {
        // One that has been deleted meanwhile is not missed.
        if (access(folder.data, F_OK) == 0 && backup->left_out++ == 0)
            error_format(&backup->mishap, ERROR_STORAGE, "%s: %s", source.path.data, error.message);
    } else if (make_empty(copy.data, &error) && write_copy(&source, copy.data, &error)) {
        enclosure_add(backup->sql, name, copy.data);
    } else {
        sql_fail(backup->sql, error.message);
    }
    unlink(copy.data);
    source_free(&source);
    buffer_free(&copy);
    buffer_free(&folder);
}

static bool write_site(void *context, const char *draft, Error *error) {
    Backup *backup = context;
    backup->draft = draft;
    bool ok = write_copy(&backup->main, draft, error);
    // A board lets go of a season once its archive exists, which may be after the first listing.
    for (int pass = 0; ok && pass < 2; pass++)
        ok = folders_list(backup->folder, enclose_board, backup, error);
    buffer_free(&backup->tried);
    if (backup->sql) {
        ok = ok && sql_finish(backup->sql, error);
        sql_destroy(backup->sql);
    }
    return ok;
}

static bool copy(Backup *backup, const char *path, Error *error) {
    struct stat existing;
    if (lstat(path, &existing) == 0)
        return error_set(error, ERROR_STORAGE, "it exists already");
    return file_replace(path, FILE_MODE_PRIVATE, write_site, backup, error);
}

bool store_backup(const char *folder, const char *path, Error *error) {
    Backup backup = {.folder = folder, .main = source_make(folder)};
    bool done = false;
    if (!open_source(&backup.main, folder, error))
        error_format(error, ERROR_STORAGE, "cannot read %s: %s", backup.main.path.data,
                     error->message);
    else if (!copy(&backup, path, error))
        error_format(error, ERROR_STORAGE, "cannot back up to %s: %s", path, error->message);
    else if (backup.left_out)
        error_format(error, ERROR_STORAGE,
                     "%s has all boards but %d that cannot be read, such as %s", path,
                     backup.left_out, backup.mishap.message);
    else
        done = true;
    source_free(&backup.main);
    return done;
}
