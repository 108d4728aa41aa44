// Noticing damage to rows, in every table, by one mechanism.
//
// Each row has a `checksum` of all its other columns. Each table has a tally of its rows' ids,
// which shows a row that has vanished. Triggers keep both, so the statements that write need not.
// To read a table `t`, select from the view `checked_t`, which fails on a damaged row before any
// filter can pass over it.
#pragma once

#include "store/sql.h"

// What a row adds to its table's tally, as SQL.
#define TALLY_TERM "rowid % 1000003 + 1"
// The checksum that version 1 of the format gave an entry of the journal, as SQL.
#define VERSION_1_CHECKSUM "version_1_checksum(seq, generation, player, writes)"
// For a new row that is large. It is as long as a real checksum, which can so be written in place.
#define CHECKSUM_PLACEHOLDER "0x7FFFFFFF"

// Adds the SQL functions. Every connection needs this first.
void checksums_define(Sql *sql);
// Adds the triggers and the views, which last as long as the connection.
void checksums_attach(Sql *sql);

// For the migration from version 1: takes the tables as they are. It leaves the rows of the journal
// and the pieces, which may be many, to checksums_upgrade().
void checksums_begin(Sql *sql, int64_t journal_tally);
// Gives some of those rows their checksum, unless they fail version 1's. Returns whether any
// remain.
bool checksums_upgrade(Sql *sql);

// Call it last in every transaction that writes.
void checksums_finish_transaction(Sql *sql);

// Whether a row from the one id to the other is damaged.
bool checksums_has_damage(Sql *sql, const char *name, int64_t first_id, int64_t last_id);
// Checks the tallies, and every row but those of the journal and the pieces.
void checksums_check(Sql *sql);
