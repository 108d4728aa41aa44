// The folders of the boards other than the main one: `boards/NAME` in the data folder.
//
// A board is made in a draft and then renamed, and is renamed to a draft before it is removed. So
// under its name there is a whole board or none. Each path is for the caller to free.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

Buffer folders_path(const char *data, const char *name);

// Visits the name of each board, in no order.
bool folders_list(const char *data, void (*visit)(void *context, const char *name), void *context,
                  Error *error);
// Removes those that a server left when it was killed.
void folders_remove_drafts(const char *data);

// An empty one.
bool folders_make_draft(const char *data, Buffer *draft, Error *error);
// These two are on disk when they return, and on failure have changed nothing.
bool folders_publish(const char *data, const char *draft, const char *name, Error *error);
bool folders_withdraw(const char *data, const char *name, Buffer *draft, Error *error);
void folders_remove_draft(const char *draft);

typedef struct FolderUsage {
    int64_t bytes;
    int64_t written_ms; // since the Unix epoch
} FolderUsage;

// Of the store in that folder, and its WAL.
FolderUsage folders_measure(const char *folder);
