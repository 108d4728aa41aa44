// Copying a store while a server may be writing to it.
#include "store/file.h"
#include "store/schema.h"

#include <errno.h>
#include <sqlite3.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool open_source(Store *store, Error *error) {
    if (access(store->path, R_OK) != 0)
        return error_set(error, ERROR_STORAGE, "%s", strerror(errno));
    store_connect(store, store->path, SQLITE_OPEN_READONLY);
    schema_check(store);
    return sql_finish(store, error);
}

static bool copy(Store *store, const char *path, Error *error) {
    struct stat existing;
    if (lstat(path, &existing) == 0)
        return error_set(error, ERROR_STORAGE, "it exists already");

    Buffer draft = {0};
    buffer_printf(&draft, "%s%s.%ld.part", path[0] == '/' ? "" : "./", path, (long)getpid());
    bool done = draft_create(draft.data, error);
    if (done) {
        // It reads in one transaction, which in WAL mode holds up no writer.
        sql_run(store, "VACUUM INTO ?", WITH(TEXT(draft.data)));
        done = sql_finish(store, error) && draft_publish(draft.data, path, error);
        unlink(draft.data);
    }
    buffer_free(&draft);
    return done;
}

bool store_backup(const char *folder, const char *path, Error *error) {
    Store *store = store_make(folder);
    bool done = false;
    if (!open_source(store, error))
        error_format(error, ERROR_STORAGE, "cannot read %s: %s", store->path, error->message);
    else if (!copy(store, path, error))
        error_format(error, ERROR_STORAGE, "cannot back up to %s: %s", path, error->message);
    else
        done = true;
    store_close(store, false);
    return done;
}
