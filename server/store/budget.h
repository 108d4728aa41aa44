// Keeping a store within its budget.
#pragma once

#include "store/store.h"

// Does a bounded part of fitting the history into its budget. It removes any image that no
// checkpoint or save refers to yet.
bool store_tidy(Store *store, bool *finished, Error *error);
// How much journal may follow the newest checkpoint, if the budget is to be kept.
int64_t store_journal_allowance_bytes(const Store *store);
