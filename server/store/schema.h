// The store's tables, and the way from each version of them to the next.
#pragma once

#include "store/sql.h"

// Fails unless the database is a store of this version or an older one. It writes nothing.
void schema_check(Sql *sql);
// Brings an empty database or an older store up to date, in one transaction.
void schema_migrate(Sql *sql);
