// The store's tables, and the way from each version of them to the next.
#include "store/schema.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "store/checksums.h"
#include "system/limits.h"

#include <inttypes.h>
#include <string.h>

#define APPLICATION_ID 0x4C494645 // "LIFE"
// Of a larger file, the start skips the pieces. Nothing limits how much saves take, and a piece
// that is damaged or missing is noticed when it is read.
#define MAX_FULLY_CHECKED_BYTES ((int64_t)(256 * MIB))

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

    // Adding a column rewrites no row, so this takes no longer for a long history.
    "ALTER TABLE status ADD COLUMN reserved_player_id INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE players ADD COLUMN admin INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE invites ADD COLUMN suspended INTEGER NOT NULL DEFAULT 0;\n"

    "ALTER TABLE checkpoints ADD COLUMN parent INTEGER NOT NULL DEFAULT 0;\n"
    "UPDATE checkpoints AS this\n"
    "  SET parent = ifnull((SELECT max(id) FROM checkpoints WHERE id < this.id), 0);\n"

    "CREATE TABLE lines (\n"
    "  id INTEGER PRIMARY KEY, checkpoint INTEGER NOT NULL, entries BLOB NOT NULL,\n"
    "  retracted BLOB NOT NULL, checksum INTEGER);\n"
    // Version 1 has one line, which is the whole journal.
    "INSERT INTO lines SELECT 0, id, x'0100000000000000FFFFFFFFFFFF1F00', x'', NULL\n"
    "  FROM checkpoints ORDER BY id DESC LIMIT 1;\n"

    "ALTER TABLE saves ADD COLUMN kind TEXT NOT NULL DEFAULT 'save';\n"
    "ALTER TABLE saves ADD COLUMN player INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE saves ADD COLUMN player_name TEXT NOT NULL DEFAULT '';\n"
    "ALTER TABLE saves ADD COLUMN dropped INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE saves ADD COLUMN game INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE saves ADD COLUMN reversible INTEGER NOT NULL DEFAULT 0;\n"
    "UPDATE saves SET kind = rtrim(substr(name, length('before-') + 1), '-0123456789')\n"
    "  WHERE automatic;\n"

    "ALTER TABLE status ADD COLUMN title TEXT NOT NULL DEFAULT '';\n"
    "ALTER TABLE status ADD COLUMN listed INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE status ADD COLUMN template INTEGER NOT NULL DEFAULT 0;\n"

    "ALTER TABLE status ADD COLUMN home_x INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE status ADD COLUMN home_y INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE status ADD COLUMN home_w INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE status ADD COLUMN home_h INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE status ADD COLUMN arena_x INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE status ADD COLUMN arena_y INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE status ADD COLUMN arena_w INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE status ADD COLUMN arena_h INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE status ADD COLUMN budget_cells INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE status ADD COLUMN budget_refill_ms INTEGER NOT NULL DEFAULT 60000;\n"
    "ALTER TABLE status ADD COLUMN protect_colors INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE status ADD COLUMN max_edit_cells INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE status ADD COLUMN recent_chat INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE status ADD COLUMN timelapse_role TEXT NOT NULL DEFAULT 'operator';\n"
    "ALTER TABLE status ADD COLUMN season_ms INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE status ADD COLUMN season_save TEXT NOT NULL DEFAULT '';\n"
    "ALTER TABLE status ADD COLUMN season INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE status ADD COLUMN season_started_ms INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE status ADD COLUMN season_ends_ms INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE locks ADD COLUMN wall INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE invites ADD COLUMN moderator INTEGER NOT NULL DEFAULT 0;\n"

    "CREATE TABLE chat (\n"
    "  line INTEGER PRIMARY KEY, player INTEGER NOT NULL, name TEXT NOT NULL,\n"
    "  color INTEGER NOT NULL, time_ms INTEGER NOT NULL, text TEXT NOT NULL, checksum INTEGER);\n"

    "CREATE TABLE seasons (\n"
    "  number INTEGER PRIMARY KEY, board TEXT NOT NULL, started_ms INTEGER NOT NULL,\n"
    "  ended_ms INTEGER NOT NULL, generation INTEGER NOT NULL, population INTEGER NOT NULL,\n"
    "  standings BLOB NOT NULL, image INTEGER NOT NULL, checksum INTEGER);\n"

    "CREATE TABLE card (\n"
    "  id INTEGER PRIMARY KEY CHECK (id = 1), created_ms INTEGER NOT NULL, name TEXT NOT NULL,\n"
    "  key BLOB NOT NULL, address BLOB NOT NULL, secret TEXT NOT NULL,\n"
    "  template_secret BLOB NOT NULL, template_token BLOB NOT NULL, world_bytes INTEGER NOT NULL,\n"
    "  generation INTEGER NOT NULL, population INTEGER NOT NULL, level INTEGER NOT NULL,\n"
    "  x INTEGER NOT NULL, y INTEGER NOT NULL, w INTEGER NOT NULL, h INTEGER NOT NULL,\n"
    "  chunks TEXT NOT NULL, sponsor INTEGER NOT NULL, seeded INTEGER NOT NULL,\n"
    "  source TEXT NOT NULL, source_created_ms INTEGER NOT NULL, season INTEGER NOT NULL,\n"
    "  checksum INTEGER);\n"

    "CREATE TABLE enclosed (\n"
    "  board TEXT NOT NULL, number INTEGER NOT NULL, bytes BLOB NOT NULL,\n"
    "  UNIQUE (board, number));\n"

    "ALTER TABLE status ADD COLUMN checksum INTEGER;\n"
    "ALTER TABLE locks ADD COLUMN checksum INTEGER;\n"
    "ALTER TABLE players ADD COLUMN checksum INTEGER;\n"
    "ALTER TABLE bans ADD COLUMN checksum INTEGER;\n"
    "ALTER TABLE invites ADD COLUMN checksum INTEGER;\n"
    "ALTER TABLE forgotten ADD COLUMN checksum INTEGER;\n"
    "ALTER TABLE images ADD COLUMN checksum INTEGER;\n"
    "ALTER TABLE pieces ADD COLUMN checksum INTEGER;\n"
    "ALTER TABLE checkpoints ADD COLUMN checksum INTEGER;\n"
    "ALTER TABLE saves ADD COLUMN checksum INTEGER;\n"

    "CREATE TABLE tallies (\n"
    "  name TEXT PRIMARY KEY, sum INTEGER NOT NULL, last_old_row INTEGER NOT NULL)\n"
    "  WITHOUT ROWID;\n",
};

#define VERSION ((int64_t)ARRAY_LENGTH(MIGRATIONS))

static void check_version(Sql *sql) {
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

// Pages that are out of order, and indexes that disagree with their tables.
static void check_structure(Sql *sql) {
    Statement *row = sql_query(sql,
                               sql_file_bytes(sql) <= MAX_FULLY_CHECKED_BYTES
                                   ? "PRAGMA integrity_check(1)"
                                   : "SELECT integrity_check"
                                     " FROM sqlite_schema, pragma_integrity_check(name)"
                                     " WHERE type = 'table' AND name != 'pieces'",
                               NULL);
    while (sql_next(sql, row))
        if (strcmp(column_text(row, 0), "ok") != 0)
            sql_damaged(sql, column_text(row, 0));
}

void schema_check(Sql *sql) {
    check_version(sql);
    check_structure(sql);
    if (schema_is_current(sql))
        checksums_check(sql);
}

bool schema_is_current(Sql *sql) {
    return sql_number(sql, "PRAGMA user_version", NULL) == VERSION;
}

JournalSummary schema_summarize_journal(Sql *sql) {
    JournalSummary summary = {0};
    Statement *row = sql_query(sql, "SELECT seq, player, " TALLY_TERM " FROM journal", NULL);
    while (sql_next(sql, row)) {
        summary.tally += column_number(row, 2);
        // A damaged entry could name any number.
        if (column_number(row, 1) > summary.highest_player &&
            sql_number(sql, "SELECT checksum = " VERSION_1_CHECKSUM " FROM journal WHERE seq = ?",
                       WITH(NUMBER(column_number(row, 0)))))
            summary.highest_player = column_number(row, 1);
    }
    return summary;
}

void schema_migrate(Sql *sql, JournalSummary journal) {
    int64_t version = sql_number(sql, "PRAGMA user_version", NULL);
    if (version == VERSION)
        return;
    for (; version < VERSION; version++)
        sql_script(sql, MIGRATIONS[version]);
    sql_run(sql,
            "UPDATE status SET reserved_player_id = (SELECT max(id) FROM (SELECT ? AS id"
            " UNION ALL SELECT max(id) FROM players UNION ALL SELECT max(player) FROM bans"
            " UNION ALL SELECT max(player) FROM forgotten))",
            WITH(NUMBER(journal.highest_player)));
    checksums_begin(sql, journal.tally);
    sql_format(sql, "PRAGMA application_id = %d; PRAGMA user_version = %" PRId64, APPLICATION_ID,
               VERSION);
}
