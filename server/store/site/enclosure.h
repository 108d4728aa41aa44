// The other boards within a backup of the main one, so that a backup is one file. Each is enclosed
// as the bytes of its own backup, whose checksums show any damage when that board alone is opened.
#pragma once

#include "store/sql.h"

// Adds the file at that path to the backup, in place of any board of that name.
void enclosure_add(Sql *backup, const char *name, const char *path);
// Gives each enclosed board its folder in the data folder, unless it has one there.
void enclosure_unpack(Sql *backup, const char *data);
void enclosure_clear(Sql *backup);
