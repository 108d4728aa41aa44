// The files of a store, held in memory so that a test can spoil them and put them back.
#pragma once

#include "base/buffer.h"
#include "harness.h"

Buffer read_whole(const char *path);
void write_whole(const char *path, const char *bytes, size_t length);

// One that is missing has no data.
typedef struct Files {
    Buffer store, wal, index;
} Files;

Files files_read(const Path *folder);
void files_free(Files *files);
// Gives the harness, which is closed, a new folder with just these files.
void files_install(const Files *files, Harness *harness);
void assert_files_unchanged(const Files *files, const Path *folder);

// The same for version1.sqlite, a backup by the first release. It must never be made again or
// changed, and nor must the folder version1-killed.
void install_fixture(Harness *harness);
