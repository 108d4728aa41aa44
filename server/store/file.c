// What opening a store and copying one have in common.
#include "store/file.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Only a backup or an inspection by hand ever holds a lock of SQLite's, and not for long.
#define BUSY_TIMEOUT_MS 2000

Store *store_make(const char *folder) {
    Buffer path = {0};
    if (folder) // SQLite would take a relative name that starts with "file:" for a URI
        buffer_printf(&path, "%s%s/" STORE_FILE_NAME, strncmp(folder, "file:", 5) ? "" : "./",
                      folder);
    else
        buffer_append_text(&path, ":memory:");
    Store *store = memory_alloc(sizeof *store);
    store->path = path.data;
    store->folder_descriptor = -1;
    store->statements = map_make(sizeof(uint64_t));
    return store;
}

void store_connect(Store *store, const char *path, int flags) {
    sql_check(store, sqlite3_open_v2(path, &store->database, flags | SQLITE_OPEN_NOMUTEX, NULL));
    sqlite3_busy_timeout(store->database, BUSY_TIMEOUT_MS);
    // Closing would fold the log into the file, which must not happen to one that we refuse.
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
}

bool draft_create(const char *draft, Error *error) {
    unlink(draft);
    int descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor < 0)
        return error_set(error, ERROR_STORAGE, "%s", strerror(errno));
    close(descriptor);
    return true;
}

static bool sync_path(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    // Some file systems cannot sync a folder.
    bool synced = fsync(descriptor) == 0 || errno == EINVAL;
    close(descriptor);
    return synced;
}

bool draft_publish(const char *draft, const char *path, Error *error) {
    char *folder = memory_copy(path, strlen(path));
    bool done = sync_path(draft) && rename(draft, path) == 0 && sync_path(dirname(folder));
    if (!done) {
        error_format(error, ERROR_STORAGE, "%s", strerror(errno));
        unlink(draft);
    }
    free(folder);
    return done;
}
