// Copying a store while a server may be writing to it.
#include "store/backup.h"

#include "store/schema.h"
#include "system/file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool open_source(Sql *sql, const char *source, Error *error) {
    if (access(source, R_OK) != 0)
        return error_set(error, ERROR_STORAGE, "%s", strerror(errno));
    sql_connect(sql, source, SQL_READ_ONLY);
    schema_check(sql);
    return sql_finish(sql, error);
}

// It reads in one transaction, which in WAL mode holds up no writer.
static bool write_copy(void *context, const char *draft, Error *error) {
    Sql *sql = context;
    // SQLite would take a relative name that starts with "file:" for a URI.
    sql_run(sql, "VACUUM INTO ? || ?", WITH(TEXT(draft[0] == '/' ? "" : "./"), TEXT(draft)));
    return sql_finish(sql, error);
}

static bool copy(Sql *sql, const char *path, Error *error) {
    struct stat existing;
    if (lstat(path, &existing) == 0)
        return error_set(error, ERROR_STORAGE, "it exists already");
    return file_replace(path, FILE_MODE_PRIVATE, write_copy, sql, error);
}

bool store_backup(const char *folder, const char *path, Error *error) {
    Buffer source = {0};
    buffer_printf(&source, "%s/" STORE_FILE_NAME, folder);
    Sql *sql = sql_create();
    bool done = false;
    if (!open_source(sql, source.data, error))
        error_format(error, ERROR_STORAGE, "cannot read %s: %s", source.data, error->message);
    else if (!copy(sql, path, error))
        error_format(error, ERROR_STORAGE, "cannot back up to %s: %s", path, error->message);
    else
        done = true;
    sql_destroy(sql);
    buffer_free(&source);
    return done;
}
