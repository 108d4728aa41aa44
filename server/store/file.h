// What opening a store and copying one have in common.
#pragma once

#include "store/sql.h"

// A store that is not yet open, for the file in `folder`, or in memory if that is NULL.
Store *store_make(const char *folder);
// `flags` are SQLite's.
void store_connect(Store *store, const char *path, int flags);

// A file is made whole under a draft's name and only then given its own, so that a crash leaves no
// half of one. This makes an empty draft that only its owner can read.
bool draft_create(const char *draft, Error *error);
// Syncs and renames it. Either way the draft is gone afterwards.
bool draft_publish(const char *draft, const char *path, Error *error);
