// Whole files and folders.
#include "system/file.h"

#include "base/memory.h"
#include "system/limits.h"

#include <errno.h>
#include <fcntl.h>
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

bool file_write_private(const char *path, const char *text, Error *error) {
    Buffer draft = {0};
    buffer_printf(&draft, "%s.XXXXXX", path);
    int file = mkostemp(draft.data, O_CLOEXEC);
    bool ok = file >= 0 && dprintf(file, "%s", text) >= 0 && fsync(file) == 0 &&
              rename(draft.data, path) == 0;
    if (!ok)
        fail(error, "write", path);
    if (file >= 0) {
        close(file);
        if (!ok)
            unlink(draft.data);
    }
    buffer_free(&draft);
    return ok;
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
