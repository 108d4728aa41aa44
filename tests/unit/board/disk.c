// The tests' VFS, which wraps SQLite's own, and their folders.
#include "disk.h"

#include "store/store.h"
#include "support/test.h"
#include "system/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define WAL_INDEX_BYTES 32768

typedef enum FileKind {
    FILE_DATABASE,
    FILE_LOG,
    FILE_OTHER,
    FILE_KIND_COUNT,
} FileKind;

typedef struct Methods {
    sqlite3_io_methods ours;
    const sqlite3_io_methods *real;
} Methods;

// SQLite has one list of VFSs for the whole process.
static struct {
    Disk disk;
    sqlite3_vfs vfs;
    sqlite3_vfs *real;
    Methods methods[FILE_KIND_COUNT];
    bool in_hook;
} shim;

static Path path_in(const char *parent, const char *name) {
    Path joined;
    int length = snprintf(joined.text, sizeof joined.text, "%s/%s", parent, name);
    assert_in_range(length, 1, sizeof joined.text - 1);
    return joined;
}

static const Methods *methods_of(const sqlite3_file *file) {
    return (const Methods *)file->pMethods;
}

static bool is_boards_log(const sqlite3_file *file) {
    return methods_of(file) == &shim.methods[FILE_LOG] && !shim.in_hook;
}

// What the hook itself writes is neither counted nor spoilt.
static bool next_write_fails(void) {
    Disk *disk = &shim.disk;
    if (shim.in_hook)
        return false;
    shim.in_hook = true;
    if (disk->before_write)
        disk->before_write(disk->context);
    shim.in_hook = false;
    disk->writes++;
    return disk->writes >= disk->first_failure && disk->writes <= disk->last_failure;
}

int64_t folder_bytes(const char *folder) {
    DIR *directory = opendir(folder);
    assert_non_null(directory);
    int64_t bytes = 0;
    struct stat file;
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (fstatat(dirfd(directory), entry->d_name, &file, 0) == 0 && S_ISREG(file.st_mode))
            bytes += file.st_size;
    closedir(directory);
    return bytes;
}

static bool has_room(int64_t growth) {
    const Disk *disk = &shim.disk;
    if (!disk->small_folder || growth <= 0 ||
        folder_bytes(disk->small_folder) + growth <= disk->capacity_bytes)
        return true;
    errno = ENOSPC;
    return false;
}

static bool may_reach(sqlite3_file *file, int64_t end) {
    sqlite3_int64 size = end;
    if (shim.disk.small_folder && methods_of(file) != &shim.methods[FILE_OTHER])
        methods_of(file)->real->xFileSize(file, &size);
    return has_room(end - size);
}

// It takes the place of the C library's, since the store's reserve is not one of SQLite's files.
int posix_fallocate(int fd, off_t offset, off_t len) {
    struct stat file;
    if (fstat(fd, &file) != 0 || !has_room(offset + len - file.st_size))
        return errno;
    return offset + len <= file.st_size || ftruncate(fd, offset + len) == 0 ? 0 : errno;
}

static int control_file(sqlite3_file *file, int operation, void *argument) {
    if (operation == SQLITE_FCNTL_SIZE_HINT && !may_reach(file, *(sqlite3_int64 *)argument))
        return SQLITE_IOERR_WRITE;
    return methods_of(file)->real->xFileControl(file, operation, argument);
}

static int map_index(sqlite3_file *file, int region, int size, int extend, void volatile **memory) {
    if (shim.disk.small_folder) {
        struct stat index = {0};
        stat(path_in(shim.disk.small_folder, STORE_FILE_NAME "-shm").text, &index);
        if (!has_room(WAL_INDEX_BYTES - index.st_size))
            return SQLITE_IOERR_SHMSIZE;
    }
    return methods_of(file)->real->xShmMap(file, region, size, extend, memory);
}

static int write_file(sqlite3_file *file, const void *bytes, int length, sqlite3_int64 offset) {
    if (next_write_fails()) {
        methods_of(file)->real->xWrite(file, bytes, length / 2, offset);
        return SQLITE_FULL;
    }
    if (!may_reach(file, offset + length))
        return SQLITE_FULL;
    if (is_boards_log(file))
        shim.disk.log_is_unsynced = true;
    return methods_of(file)->real->xWrite(file, bytes, length, offset);
}

static int sync_file(sqlite3_file *file, int flags) {
    (void)flags;
    if (next_write_fails())
        return SQLITE_IOERR_FSYNC;
    if (is_boards_log(file))
        shim.disk.log_is_unsynced = false;
    return SQLITE_OK;
}

static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *out) {
    (void)vfs;
    int result = shim.real->xOpen(shim.real, name, file, flags, out);
    if (result != SQLITE_OK)
        return result;
    FileKind kind = flags & SQLITE_OPEN_WAL ? FILE_LOG : FILE_OTHER;
    // The copy that a backup writes is on another disk.
    bool is_store = flags & SQLITE_OPEN_MAIN_DB && strstr(name, "/" STORE_FILE_NAME);
    if (flags & SQLITE_OPEN_MAIN_DB && !is_store)
        return SQLITE_OK;
    Methods *methods = &shim.methods[is_store ? FILE_DATABASE : kind];
    *methods = (Methods){*file->pMethods, file->pMethods};
    methods->ours.xWrite = write_file;
    methods->ours.xSync = sync_file;
    methods->ours.xFileControl = control_file;
    methods->ours.xShmMap = map_index;
    file->pMethods = &methods->ours;
    return SQLITE_OK;
}

Disk *disk_install(void) {
    if (!shim.real) {
        shim.real = sqlite3_vfs_find(NULL);
        shim.vfs = *shim.real;
        shim.vfs.zName = "tests";
        shim.vfs.xOpen = open_file;
        sqlite3_vfs_register(&shim.vfs, true);
    }
    shim.disk = (Disk){0};
    return &shim.disk;
}

void disk_fill(Disk *disk) {
    disk->first_failure = 1;
    disk->last_failure = INT64_MAX;
}

void disk_make_room(Disk *disk) {
    disk->first_failure = disk->last_failure = 0;
}

Path folder_create(void) {
    const char *parent = getenv("TMPDIR");
    Path folder = path_in(parent ? parent : "/tmp", "lifeboard-test-XXXXXX");
    assert_non_null(mkdtemp(folder.text));
    return folder;
}

// The index of the log is left out. SQLite makes it again after a crash, and merely closing a copy
// of it would drop this process's locks.
Path folder_copy(const Path *folder) {
    static const char *const names[] = {STORE_FILE_NAME, STORE_FILE_NAME "-wal"};
    Path copy = folder_create();
    for (int i = 0; i < 2; i++) {
        Buffer bytes = {0};
        Error error;
        if (file_read(path_in(folder->text, names[i]).text, SIZE_MAX / 2, &bytes, &error)) {
            FILE *file = fopen(path_in(copy.text, names[i]).text, "wb");
            assert_non_null(file);
            assert_true(bytes.length == 0 || fwrite(bytes.data, bytes.length, 1, file) == 1);
            fclose(file);
        }
        buffer_free(&bytes);
    }
    return copy;
}

void folder_remove(const Path *folder) {
    DIR *directory = opendir(folder->text);
    assert_non_null(directory);
    for (const struct dirent *entry; (entry = readdir(directory));)
        unlinkat(dirfd(directory), entry->d_name, 0);
    closedir(directory);
    assert_int_equal(rmdir(folder->text), 0);
}

Path folder_file(const Path *folder, const char *name) {
    return path_in(folder->text, name);
}

Path folder_store(const Path *folder) {
    return path_in(folder->text, STORE_FILE_NAME);
}

static int take_number(void *context, int count, char **values, char **names) {
    (void)count;
    (void)names;
    *(int64_t *)context = values[0] ? strtoll(values[0], NULL, 10) : 0;
    return 0;
}

int64_t folder_query(const Path *folder, const char *sql) {
    sqlite3 *database;
    int64_t number = 0;
    assert_int_equal(sqlite3_open(folder_store(folder).text, &database), SQLITE_OK);
    if (sqlite3_exec(database, sql, take_number, &number, NULL) != SQLITE_OK)
        fail_msg("%s: %s", sql, sqlite3_errmsg(database));
    sqlite3_close(database);
    return number;
}
