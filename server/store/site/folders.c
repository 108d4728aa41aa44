// Listing, making and removing boards' folders.
#include "store/site/folders.h"

#include "base/memory.h"
#include "store/store.h"
#include "system/file.h"
#include "system/secret.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DRAFT_PREFIX ".draft-" // which no board's name has

static bool fail(Error *error, const char *what) {
    return error_set(error, ERROR_STORAGE, "cannot %s: %s", what, strerror(errno));
}

Buffer folders_path(const char *data, const char *name) {
    Buffer path = {0};
    buffer_printf(&path, "%s/boards/%s", data, name);
    return path;
}

// NULL, with errno set, on failure.
static DIR *open_boards(const char *data) {
    Buffer path = folders_path(data, "");
    DIR *boards = opendir(path.data);
    buffer_free(&path);
    return boards;
}

bool folders_list(const char *data, void (*visit)(void *context, const char *name), void *context,
                  Error *error) {
    DIR *boards = open_boards(data);
    if (!boards)
        return errno == ENOENT ||
               error_set(error, ERROR_STORAGE, "cannot read %s/boards: %s", data, strerror(errno));
    for (const struct dirent *entry; (entry = readdir(boards));)
        if (board_name_is_valid(entry->d_name))
            visit(context, entry->d_name);
    closedir(boards);
    return true;
}

void folders_remove_draft(const char *draft) {
    DIR *folder = opendir(draft);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    rmdir(draft);
}

void folders_remove_drafts(const char *data) {
    DIR *boards = open_boards(data);
    if (!boards)
        return;
    for (const struct dirent *entry; (entry = readdir(boards));) {
        if (strncmp(entry->d_name, DRAFT_PREFIX, strlen(DRAFT_PREFIX)) != 0)
            continue;
        Buffer draft = folders_path(data, entry->d_name);
        folders_remove_draft(draft.data);
        buffer_free(&draft);
    }
    closedir(boards);
}

static Buffer name_draft(const char *data) {
    char token[TOKEN_SIZE];
    secret_make_token(token);
    Buffer draft = folders_path(data, DRAFT_PREFIX);
    buffer_append_text(&draft, token);
    return draft;
}

bool folders_make_draft(const char *data, Buffer *draft, Error *error) {
    Buffer boards = folders_path(data, "");
    *draft = name_draft(data);
    bool ok = (mkdir(boards.data, S_IRWXU) == 0 ? file_sync(data) : errno == EEXIST) &&
              mkdir(draft->data, S_IRWXU) == 0;
    buffer_free(&boards);
    return ok || fail(error, "make the board's folder");
}

static bool move(const char *data, const char *from, const char *to) {
    if (rename(from, to) != 0)
        return false;
    Buffer boards = folders_path(data, "");
    bool is_synced = file_sync(boards.data);
    int cause = errno;
    buffer_free(&boards);
    if (is_synced)
        return true;
    rename(to, from);
    errno = cause;
    return false;
}

bool folders_publish(const char *data, const char *draft, const char *name, Error *error) {
    Buffer path = folders_path(data, name);
    bool ok = (file_sync(draft) && move(data, draft, path.data)) ||
              fail(error, "name the board's folder");
    buffer_free(&path);
    return ok;
}

bool folders_withdraw(const char *data, const char *name, Buffer *draft, Error *error) {
    Buffer path = folders_path(data, name);
    *draft = name_draft(data);
    bool ok = move(data, path.data, draft->data) || errno == ENOENT ||
              fail(error, "remove the board's folder");
    buffer_free(&path);
    return ok;
}

FolderUsage folders_measure(const char *folder) {
    static const char *const names[] = {STORE_FILE_NAME, STORE_FILE_NAME "-wal"};
    FolderUsage usage = {0};
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
        Buffer path = {0};
        struct stat file;
        buffer_printf(&path, "%s/%s", folder, names[i]);
        // Just reading a store leaves an empty WAL.
        if (stat(path.data, &file) == 0 && file.st_size > 0) {
            usage.bytes += file.st_size;
            usage.written_ms = number_max(usage.written_ms, file.st_mtim.tv_sec * INT64_C(1000) +
                                                                file.st_mtim.tv_nsec / 1000000);
        }
        buffer_free(&path);
    }
    return usage;
}
