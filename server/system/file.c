// Whole files and folders.
#include "system/file.h"

#include "base/memory.h"
#include "system/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define READ_BYTES (256 * KIB)

static bool fail(Error *error, const char *verb, const char *path) {
    return error_set(error, errno == ENOENT ? ERROR_NOT_FOUND : ERROR_STORAGE, "cannot %s %s: %s",
                     verb, path, strerror(errno));
}

static bool read_all(int file, const char *name, size_t max_bytes, Buffer *contents, Error *error) {
    for (;;) {
        size_t length = contents->length;
        size_t wanted = max_bytes - length < READ_BYTES ? max_bytes - length + 1 : READ_BYTES;
        ssize_t count = read(file, buffer_extend(contents, wanted), wanted);
        if (count < 0 && errno != EINTR)
            return fail(error, "read", name);
        buffer_truncate(contents, length + (count > 0 ? (size_t)count : 0));
        if (count == 0)
            return true;
        if (contents->length > max_bytes)
            return error_set(error, ERROR_TOO_LARGE, "%s is larger than the limit of %zu %s", name,
                             max_bytes >= MIB ? max_bytes / MIB : max_bytes,
                             max_bytes >= MIB ? "MiB" : "bytes");
    }
}

bool file_read(const char *path, size_t max_bytes, Buffer *contents, Error *error) {
    bool is_input = strcmp(path, "-") == 0;
    int file = is_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return fail(error, "read", path);
    bool ok = read_all(file, is_input ? "standard input" : path, max_bytes, contents, error);
    if (!is_input)
        close(file);
    if (!ok)
        buffer_free(contents);
    return ok;
}

bool file_sync(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno == EACCES;                        // a folder may be writable and not readable
    bool synced = fsync(file) == 0 || errno == EINVAL; // some file systems cannot sync a folder
    close(file);
    return synced;
}

static bool publish(const char *draft, const char *path, mode_t mode) {
    if (!file_sync(draft))
        return false;
    chmod(draft, mode); // some file systems have no modes
    char *folder = memory_copy(path, strlen(path));
    bool ok = rename(draft, path) == 0 && file_sync(dirname(folder));
    free(folder);
    return ok;
}

bool file_replace(const char *path, mode_t mode, DraftWriter *write_draft, void *context,
                  Error *error) {
    Buffer draft = {0};
    buffer_printf(&draft, "%s.XXXXXX", path);
    int file = mkostemp(draft.data, O_CLOEXEC);
    bool ok = file >= 0 || fail(error, "write", path);
    if (ok) {
        close(file);
        ok = write_draft(context, draft.data, error) &&
             (publish(draft.data, path, mode) || fail(error, "write", path));
        if (!ok)
            unlink(draft.data);
    }
    buffer_free(&draft);
    return ok;
}

typedef struct Contents {
    const char *path;
    const void *bytes;
    size_t length;
} Contents;

static bool write_contents(void *context, const char *destination, Error *error) {
    const Contents *contents = context;
    FILE *stream = fopen(destination, "we");
    if (!stream)
        return fail(error, "write", contents->path);
    bool ok = fwrite(contents->bytes, 1, contents->length, stream) == contents->length;
    return (fclose(stream) == 0 && ok) || fail(error, "write", contents->path);
}

// Signals wait, so that no draft is left behind.
static bool replace(const char *path, mode_t mode, const void *bytes, size_t length, Error *error) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool ok = file_replace(path, mode, write_contents, &(Contents){path, bytes, length}, error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return ok;
}

bool file_write_private(const char *path, const char *text, Error *error) {
    return replace(path, FILE_MODE_PRIVATE, text, strlen(text), error);
}

bool file_write_private_bytes(const char *path, const Buffer *bytes, Error *error) {
    return replace(path, FILE_MODE_PRIVATE, bytes->data, bytes->length, error);
}

bool file_write(const char *path, const Buffer *bytes, Error *error) {
    struct stat status;
    if (stat(path, &status) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        return replace(path, DEFFILEMODE & ~mask, bytes->data, bytes->length, error);
    }
    char target[PATH_MAX];
    if (S_ISREG(status.st_mode) && realpath(path, target))
        return replace(target, status.st_mode & ACCESSPERMS, bytes->data, bytes->length, error);
    return write_contents(&(Contents){path, bytes->data, bytes->length}, path, error);
}

bool file_check_writable(const char *path, Error *error) {
    char target[PATH_MAX];
    struct stat status;
    if (stat(path, &status) != 0) {
        snprintf(target, sizeof target, "%s", path);
    } else if (S_ISDIR(status.st_mode)) {
        return error_set(error, ERROR_STORAGE, "cannot write %s: %s", path, strerror(EISDIR));
    } else if (access(path, W_OK) != 0) {
        return fail(error, "write", path);
    } else if (!S_ISREG(status.st_mode) || !realpath(path, target)) {
        return true;
    }
    // The draft needs the folder, even where the file itself may be written.
    return access(dirname(target), W_OK | X_OK) == 0 || fail(error, "write", path);
}

bool file_make_folder(const char *path, Error *error) {
    size_t length = strlen(path);
    char *parent = memory_copy(path, length);
    int cause = 0;
    for (size_t i = 1; i <= length; i++) {
        if (path[i] != '/' && path[i] != '\0')
            continue;
        parent[i] = '\0';
        if (mkdir(parent, S_IRWXU) != 0 && errno != EEXIST && !cause)
            cause = errno;
        parent[i] = path[i];
    }
    free(parent);

    struct stat status;
    if (stat(path, &status) != 0) {
        errno = cause ? cause : errno;
        return fail(error, "make the folder", path);
    }
    if (!S_ISDIR(status.st_mode))
        return error_set(error, ERROR_STORAGE, "%s is not a folder", path);
    return access(path, W_OK | X_OK) == 0 || fail(error, "write to the folder", path);
}
