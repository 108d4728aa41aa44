// Clearing away what no line or save needs any more. Private to store/.
#pragma once

#include "store/store.h"

#define UNUSED_IMAGES                                                                              \
    "(SELECT id FROM checked_images EXCEPT SELECT image FROM checked_checkpoints"                  \
    " EXCEPT SELECT image FROM checked_saves EXCEPT SELECT image FROM checked_seasons)"

// These go within a transaction.

// Removes the checkpoints that are on no line.
void garbage_clear_checkpoints(Store *store);
// Clears a bounded part of the images, the journal and the players. Returns whether there is more.
bool garbage_clear(Store *store);
