// The stored status: settings, locks, how far the game has got, and the newest `seq`.
#pragma once

#include "store/store.h"

// Leaves the locks alone.
void store_put_status(Store *store, const Status *status, int64_t seq);
// `*seq` is 0, and the status untouched, if no board has been stored yet.
bool store_read_status(Store *store, Status *status, int64_t *seq, Error *error);
// Returns an id that no lock has had.
int64_t store_add_lock(Store *store, const Lock *lock);
void store_delete_lock(Store *store, int64_t id);
