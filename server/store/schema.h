// The store's tables, and the way from each version of them to the next.
#pragma once

#include "store/sql.h"

// What a migration needs to know of the journal. That takes long to read, and a migration that
// fails for lack of space is tried again.
typedef struct JournalSummary {
    int64_t tally;
    int64_t highest_player;
} JournalSummary;

// Fails unless the database is a sound store of this version or an older one. It writes nothing.
void schema_check(Sql *sql);
bool schema_is_current(Sql *sql);
// For a store that is not current.
JournalSummary schema_summarize_journal(Sql *sql);
// Brings an empty database or an older store up to date. It goes within a transaction.
void schema_migrate(Sql *sql, JournalSummary journal);
