// The store's tables, and the way from each version of them to the next.
#include "store/schema.h"

#include "base/buffer.h"
#include "base/memory.h"

#include <inttypes.h>

#define APPLICATION_ID 0x4C494645 // "LIFE"

// Script n leads from version n to version n + 1. A released script never changes: add another.
static const char *const MIGRATIONS[] = {
    "CREATE TABLE status (\n"
    "  id INTEGER PRIMARY KEY CHECK (id = 1), seq INTEGER NOT NULL, epoch INTEGER NOT NULL,\n"
    "  generation INTEGER NOT NULL, population INTEGER NOT NULL, rule TEXT NOT NULL,\n"
    "  running INTEGER NOT NULL, reason TEXT NOT NULL, interval_ms INTEGER NOT NULL,\n"
    "  generations_per_tick INTEGER NOT NULL, guests TEXT NOT NULL, chat INTEGER NOT NULL);\n"

    "CREATE TABLE locks (\n"
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  x INTEGER NOT NULL, y INTEGER NOT NULL, w INTEGER NOT NULL, h INTEGER NOT NULL);\n"

    "CREATE TABLE players (\n"
    "  id INTEGER PRIMARY KEY, name TEXT NOT NULL, color INTEGER NOT NULL, key BLOB NOT NULL,\n"
    "  address BLOB NOT NULL, last_seq INTEGER NOT NULL);\n"
    "CREATE INDEX players_by_age ON players (last_seq);\n"

    "CREATE TABLE bans (\n"
    "  player INTEGER PRIMARY KEY, name TEXT NOT NULL, color INTEGER NOT NULL,\n"
    "  key BLOB NOT NULL, address BLOB NOT NULL, by_address INTEGER NOT NULL,\n"
    "  time_ms INTEGER NOT NULL);\n"

    "CREATE TABLE invites (\n"
    "  id INTEGER PRIMARY KEY AUTOINCREMENT, role TEXT NOT NULL, label TEXT NOT NULL,\n"
    "  token BLOB NOT NULL, time_ms INTEGER NOT NULL);\n"

    "CREATE TABLE journal (\n"
    "  seq INTEGER PRIMARY KEY, generation INTEGER NOT NULL, time_ms INTEGER NOT NULL,\n"
    "  player INTEGER NOT NULL, kind TEXT NOT NULL, is_edit INTEGER NOT NULL,\n"
    "  x INTEGER NOT NULL, y INTEGER NOT NULL, w INTEGER NOT NULL, h INTEGER NOT NULL,\n"
    "  cells INTEGER NOT NULL, checksum INTEGER NOT NULL, writes BLOB NOT NULL);\n"

    "CREATE TABLE forgotten (player INTEGER PRIMARY KEY, last_seq INTEGER NOT NULL);\n"

    "CREATE TABLE images (\n"
    "  id INTEGER PRIMARY KEY AUTOINCREMENT, generation INTEGER NOT NULL,\n"
    "  population INTEGER NOT NULL, rule TEXT NOT NULL, piece_count INTEGER NOT NULL,\n"
    "  bytes INTEGER NOT NULL);\n"

    "CREATE TABLE pieces (\n"
    "  image INTEGER NOT NULL, number INTEGER NOT NULL, packed BLOB NOT NULL,\n"
    "  UNIQUE (image, number));\n"

    "CREATE TABLE checkpoints (\n"
    "  id INTEGER PRIMARY KEY, image INTEGER NOT NULL, seq INTEGER NOT NULL,\n"
    "  generation INTEGER NOT NULL, time_ms INTEGER NOT NULL, replay_ns INTEGER NOT NULL,\n"
    "  journal_bytes INTEGER NOT NULL);\n"

    "CREATE TABLE saves (\n"
    "  id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, automatic INTEGER NOT NULL,\n"
    "  image INTEGER NOT NULL, time_ms INTEGER NOT NULL);\n"

    "CREATE TABLE scratch (id INTEGER PRIMARY KEY, noise BLOB NOT NULL);\n",
};

#define VERSION ((int64_t)ARRAY_LENGTH(MIGRATIONS))

void schema_check(Sql *sql) {
    int64_t application = sql_number(sql, "PRAGMA application_id", NULL);
    int64_t version = sql_number(sql, "PRAGMA user_version", NULL);
    if (application != APPLICATION_ID || version < 1)
        sql_damaged(sql, "it is not a Lifeboard store");
    if (version <= VERSION)
        return;
    Buffer message = {0};
    buffer_printf(&message,
                  "it is from a newer version of Lifeboard (format %" PRId64
                  "; this one reads up to %" PRId64 ")",
                  version, VERSION);
    sql_fail(sql, message.data);
    buffer_free(&message);
}

void schema_migrate(Sql *sql) {
    int64_t version = sql_number(sql, "PRAGMA user_version", NULL);
    if (version == VERSION)
        return;
    Buffer script = {0};
    buffer_append_text(&script, "BEGIN IMMEDIATE;");
    for (; version < VERSION; version++)
        buffer_append_text(&script, MIGRATIONS[version]);
    buffer_printf(&script, "PRAGMA application_id = %d; PRAGMA user_version = %" PRId64 "; COMMIT;",
                  APPLICATION_ID, VERSION);
    sql_script(sql, script.data);
    buffer_free(&script);
}
