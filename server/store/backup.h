// Copying a store.
#pragma once

#include "store/store.h"

// Copies the folder's store, in use or not, to a new file.
bool store_backup(const char *folder, const char *path, Error *error);
