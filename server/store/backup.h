// Copying the stores of a site.
#pragma once

#include "store/store.h"

// Copies the data folder's stores, in use or not, to one new file. A board other than the main one
// that cannot be read is left out: the file is then made all the same, and the error says so.
bool store_backup(const char *folder, const char *path, Error *error);
