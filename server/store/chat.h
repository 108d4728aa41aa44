// The stored lines of recent chat. Writes go within a transaction.
#pragma once

#include "store/store.h"

void store_add_chat(Store *store, const ChatLine *line);
// Deletes that line, and all of that player's. Either may be a number that matches none.
void store_delete_chat(Store *store, int64_t line, int64_t player);
// Deletes all but the newest lines.
void store_trim_chat(Store *store, int64_t kept);

// Oldest first, for the caller to free. On failure there is nothing to free.
bool store_read_chat(Store *store, ChatLine **lines, size_t *count, Error *error);
