// The reserve: a file that holds disk space. Deleting rows takes space before it frees any, so a
// full disk could not be freed without it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Reserve Reserve;

// It touches no file yet. With a NULL folder it always has what it is asked for.
Reserve *reserve_create(const char *folder);
// The file stays, for the next start.
void reserve_destroy(Reserve *reserve);

// Holds that much, or else as much as there is. Returns whether it has all of it.
bool reserve_hold(Reserve *reserve, int64_t bytes);
