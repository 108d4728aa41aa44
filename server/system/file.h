// Whole files and folders.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <sys/types.h>

#define FILE_MODE_PRIVATE 0600

// Reads the file, or standard input for "-", into an empty buffer. On success its data is never
// NULL; on failure it is left empty. ERROR_NOT_FOUND if there is no such file, ERROR_TOO_LARGE
// past `max_bytes`.
bool file_read(const char *path, size_t max_bytes, Buffer *contents, Error *error);

// Of a file or a folder. On failure errno says why.
bool file_sync(const char *path);

// Fills the empty file at the path `draft`.
typedef bool DraftWriter(void *context, const char *draft, Error *error);
// Makes or replaces a file, whole or not at all: it has a draft written beside the file, syncs and
// renames the draft, and syncs the folder.
bool file_replace(const char *path, mode_t mode, DraftWriter *write_draft, void *context,
                  Error *error);

// Replaces the file, whole or not at all, with one that only its owner can read.
bool file_write_private(const char *path, const char *text, Error *error);
bool file_write_private_bytes(const char *path, const Buffer *bytes, Error *error);

// Replaces the file, whole or not at all, keeping its mode and the symbolic links to it. A pipe or
// a device is just written to.
bool file_write(const char *path, const Buffer *bytes, Error *error);
// Finds what would keep file_write() from beginning.
bool file_check_writable(const char *path, Error *error);

// Makes the folder and its parents, for their owner alone, and checks that it can be written to.
bool file_make_folder(const char *path, Error *error);
