// The files of a store, held in memory.
#include "files.h"

#include "store/store.h"
#include "system/file.h"
#include "system/limits.h"

#include <stdio.h>
#include <string.h>

Buffer read_whole(const char *path) {
    Buffer bytes = {0};
    Error error;
    assert_true(file_read(path, GIB, &bytes, &error) || error.code == ERROR_NOT_FOUND);
    return bytes;
}

void write_whole(const char *path, const char *bytes, size_t length) {
    if (!bytes)
        return;
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    fclose(file);
}

Files files_read(const Path *folder) {
    return (Files){read_whole(folder_store(folder).text),
                   read_whole(folder_file(folder, STORE_FILE_NAME "-wal").text),
                   read_whole(folder_file(folder, STORE_FILE_NAME "-shm").text)};
}

void files_free(Files *files) {
    buffer_free(&files->store);
    buffer_free(&files->wal);
    buffer_free(&files->index);
}

void files_install(const Files *files, Harness *harness) {
    Path *folder = &harness->folder;
    folder_remove(folder);
    *folder = folder_create();
    write_whole(folder_store(folder).text, files->store.data, files->store.length);
    write_whole(folder_file(folder, STORE_FILE_NAME "-wal").text, files->wal.data,
                files->wal.length);
    write_whole(folder_file(folder, STORE_FILE_NAME "-shm").text, files->index.data,
                files->index.length);
}

static bool is_same(const Buffer *a, const Buffer *b) {
    return a->length == b->length && (!a->length || memcmp(a->data, b->data, a->length) == 0);
}

void assert_files_unchanged(const Files *files, const Path *folder) {
    Files now = files_read(folder);
    assert_true(is_same(&now.store, &files->store));
    assert_true(is_same(&now.wal, &files->wal));
    assert_true(is_same(&now.index, &files->index));
    files_free(&now);
}

void install_fixture(Harness *harness) {
    Files files = {.store = read_whole(FIXTURES "/version1.sqlite")};
    files_install(&files, harness);
    files_free(&files);
}
