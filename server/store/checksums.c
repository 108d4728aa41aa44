// Checksums of rows, and tallies of tables.
#include "store/checksums.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "system/limits.h"

#include <endian.h>
#include <inttypes.h>
#include <sqlite3.h>
#include <string.h>
#include <zlib.h>

// How much one call of checksums_upgrade() rewrites of a table.
#define UPGRADE_ROWS 4096
#define UPGRADE_BYTES ((int64_t)MIB)

#define SCHEMA_TALLY "(SELECT sum(checksum(name, sql)) FROM main.sqlite_schema)"
#define SEQUENCE_TALLY "(SELECT ifnull(sum(checksum(name, seq)), 0) FROM sqlite_sequence)"

typedef struct Table {
    const char *name;
    bool has_tally;
    // These two are set for the large tables, whose rows are checked only as they are read.
    const char *blob;
    const char *old_checksum; // what a row may still have from version 1
} Table;

static const Table TABLES[] = {
    {"status", .has_tally = true},
    {"card", .has_tally = true},
    {"locks", .has_tally = true},
    {"players", .has_tally = true},
    {"bans", .has_tally = true},
    {"invites", .has_tally = true},
    {"chat", .has_tally = true},
    {"seasons", .has_tally = true},
    {"forgotten", .has_tally = true},
    {"images", .has_tally = true},
    {"checkpoints", .has_tally = true},
    {"lines", .has_tally = true},
    {"saves", .has_tally = true},
    {"journal", .has_tally = true, .blob = "writes", .old_checksum = VERSION_1_CHECKSUM},
    // An image counts its pieces, and zlib's own checksum covers the cells of an old one.
    {"pieces", .blob = "packed", .old_checksum = "NULL"},
};

#define TABLES_END (TABLES + ARRAY_LENGTH(TABLES))

static uLong add_number(uLong sum, int64_t number) {
    uint64_t word = htole64((uint64_t)number);
    return crc32_z(sum, (const Bytef *)&word, sizeof word);
}

static uLong add_bytes(uLong sum, sqlite3_value *value) {
    const Bytef *bytes = sqlite3_value_blob(value);
    return bytes ? crc32_z(sum, bytes, (size_t)sqlite3_value_bytes(value)) : sum;
}

static void compute_checksum(sqlite3_context *context, int count, sqlite3_value **values) {
    uLong sum = 0;
    for (int i = 0; i < count; i++) {
        int type = sqlite3_value_type(values[i]);
        sum = crc32_z(sum, &(Bytef){(Bytef)type}, 1);
        if (type == SQLITE_INTEGER)
            sum = add_number(sum, sqlite3_value_int64(values[i]));
        else
            sum = add_bytes(add_number(sum, sqlite3_value_bytes(values[i])), values[i]);
    }
    sqlite3_result_int(context, (int32_t)sum); // signed, which SQLite stores in four bytes
}

static void compute_version_1_checksum(sqlite3_context *context, int count,
                                       sqlite3_value **values) {
    uLong sum = 0;
    for (int i = 0; i < count - 1; i++)
        sum = add_number(sum, sqlite3_value_int64(values[i]));
    sqlite3_result_int64(context, (int64_t)add_bytes(sum, values[count - 1]));
}

static void report_damage(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    sqlite3_result_error(context, (const char *)sqlite3_value_text(values[0]), -1);
}

void checksums_define(Sql *sql) {
    sqlite3 *database = sql_handle(sql);
    sql_check(sql, sqlite3_create_function(database, "checksum", -1, SQLITE_UTF8, NULL,
                                           compute_checksum, NULL, NULL));
    sql_check(sql, sqlite3_create_function(database, "version_1_checksum", 4, SQLITE_UTF8, NULL,
                                           compute_version_1_checksum, NULL, NULL));
    sql_check(sql, sqlite3_create_function(database, "damaged", 1, SQLITE_UTF8, NULL, report_damage,
                                           NULL, NULL));
}

// All but the checksum, each after the prefix. They come from the file, so none can be left out.
static Buffer list_columns(Sql *sql, const Table *table, const char *prefix) {
    Buffer list = {0};
    buffer_extend(&list, 0);
    Statement *row = sql_query(
        sql, "SELECT name FROM pragma_table_info(?) WHERE name != 'checksum' ORDER BY cid",
        WITH(TEXT(table->name)));
    while (sql_next(sql, row))
        buffer_printf(&list, "%s%s%s", list.length ? ", " : "", prefix, column_text(row, 0));
    return list;
}

// A condition that is true of a row unless it is damaged.
static Buffer make_row_test(Sql *sql, const Table *table) {
    Buffer columns = list_columns(sql, table, "");
    Buffer test = {0};
    buffer_printf(&test, "checksum IS checksum(%s)", columns.data);
    if (table->old_checksum)
        buffer_printf(&test, " OR checksum IS %s", table->old_checksum);
    buffer_free(&columns);
    return test;
}

// A condition that is true of a row, or else fails the statement.
static Buffer make_row_check(Sql *sql, const Table *table) {
    Buffer test = make_row_test(sql, table);
    Buffer check = {0};
    buffer_printf(&check,
                  "CASE WHEN %s THEN TRUE"
                  " ELSE damaged('a row of its table \"%s\" fails its checksum') END",
                  test.data, table->name);
    buffer_free(&test);
    return check;
}

static void add_tally_trigger(Sql *sql, const char *name, const char *event, const char *change) {
    sql_format(sql,
               "CREATE TEMP TRIGGER tally_%s_%s AFTER %s ON main.%s BEGIN"
               " UPDATE tallies SET sum = sum %s.%s) WHERE name = '%s'; END",
               name, event, event, name, change, TALLY_TERM, name);
}

static void attach_table(Sql *sql, const Table *table) {
    const char *name = table->name;
    Buffer columns = list_columns(sql, table, "");
    Buffer old_columns = list_columns(sql, table, "old.");
    Buffer check = make_row_check(sql, table);
    sql_format(sql, "CREATE TEMP VIEW checked_%s AS SELECT * FROM main.%s WHERE %s", name, name,
               check.data);
    sql_format(sql,
               "CREATE TEMP TRIGGER checksum_%s_insert AFTER INSERT ON main.%s BEGIN"
               " UPDATE %s SET checksum = checksum(%s) WHERE rowid = new.rowid; END",
               name, name, name, columns.data);
    // A row that was damaged keeps its wrong checksum.
    sql_format(sql,
               "CREATE TEMP TRIGGER checksum_%s_update AFTER UPDATE OF %s ON main.%s"
               " WHEN old.checksum = checksum(%s) BEGIN"
               " UPDATE %s SET checksum = checksum(%s) WHERE rowid = new.rowid; END",
               name, columns.data, name, old_columns.data, name, columns.data);
    if (table->has_tally) {
        add_tally_trigger(sql, name, "insert", "+ (new");
        add_tally_trigger(sql, name, "delete", "- (old");
    }
    buffer_free(&columns);
    buffer_free(&old_columns);
    buffer_free(&check);
}

void checksums_attach(Sql *sql) {
    // Without this, the rows that a REPLACE deletes would fire no trigger.
    sql_script(sql, "PRAGMA recursive_triggers = ON");
    for (const Table *table = TABLES; table < TABLES_END; table++)
        attach_table(sql, table);
}

void checksums_begin(Sql *sql, int64_t journal_tally) {
    for (const Table *table = TABLES; table < TABLES_END; table++) {
        const char *name = table->name;
        if (table->blob) {
            sql_format(sql, "INSERT INTO tallies SELECT '%s', 0, ifnull(max(rowid), 0) FROM %s",
                       name, name);
            continue;
        }
        Buffer columns = list_columns(sql, table, "");
        sql_format(sql, "UPDATE %s SET checksum = checksum(%s)", name, columns.data);
        sql_format(sql, "INSERT INTO tallies SELECT '%s', ifnull(sum(%s), 0), 0 FROM %s", name,
                   TALLY_TERM, name);
        buffer_free(&columns);
    }
    sql_run(sql, "UPDATE tallies SET sum = ? WHERE name = 'journal'", WITH(NUMBER(journal_tally)));
    sql_script(sql, "INSERT INTO tallies VALUES ('sqlite_schema', " SCHEMA_TALLY ", 0),"
                    " ('sqlite_sequence', " SEQUENCE_TALLY ", 0)");
}

static bool upgrade_table(Sql *sql, const Table *table) {
    const char *name = table->name;
    int64_t last =
        sql_number(sql, "SELECT last_old_row FROM tallies WHERE name = ?", WITH(TEXT(name)));
    if (last == 0)
        return false;
    // The newest of the rows that are left for later.
    int64_t rest = sql_format(
        sql,
        "SELECT max(id) FROM (SELECT id, count(*) OVER newer AS rows,"
        " total(bytes) OVER newer AS size"
        " FROM (SELECT rowid AS id, length(%s) AS bytes FROM %s WHERE rowid <= %" PRId64
        "  ORDER BY rowid DESC LIMIT %d + 1)"
        " WINDOW newer AS (ORDER BY id DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING))"
        " WHERE rows >= %d OR size >= %" PRId64,
        table->blob, name, last, UPGRADE_ROWS, UPGRADE_ROWS, UPGRADE_BYTES);
    Buffer columns = list_columns(sql, table, "");
    sql_format(sql,
               "UPDATE %s SET checksum = checksum(%s)"
               " WHERE rowid > %" PRId64 " AND rowid <= %" PRId64 " AND checksum IS %s",
               name, columns.data, rest, last, table->old_checksum);
    buffer_free(&columns);
    sql_run(sql, "UPDATE tallies SET last_old_row = ? WHERE name = ?",
            WITH(NUMBER(rest), TEXT(name)));
    return rest > 0;
}

bool checksums_upgrade(Sql *sql) {
    for (const Table *table = TABLES; table < TABLES_END; table++)
        if (table->blob && upgrade_table(sql, table))
            return true;
    return false;
}

// SQLite allows no trigger on its table of the highest ids so far.
void checksums_finish_transaction(Sql *sql) {
    sql_run(sql, "UPDATE tallies SET sum = " SEQUENCE_TALLY " WHERE name = 'sqlite_sequence'",
            NULL);
}

bool checksums_has_damage(Sql *sql, const char *name, int64_t first_id, int64_t last_id) {
    const Table *table = TABLES;
    while (strcmp(table->name, name) != 0)
        table++;
    Buffer test = make_row_test(sql, table);
    bool has_damage = sql_format(
        sql, "SELECT count(*) FROM %s WHERE rowid BETWEEN %" PRId64 " AND %" PRId64 " AND NOT (%s)",
        name, first_id, last_id, test.data);
    buffer_free(&test);
    return has_damage;
}

static void check_tally(Sql *sql, const char *name, int64_t sum) {
    if (sql_number(sql, "SELECT 1 FROM tallies WHERE name = ? AND sum = ?",
                   WITH(TEXT(name), NUMBER(sum))))
        return;
    Buffer message = {0};
    buffer_printf(&message, "its table \"%s\" has lost or gained a row", name);
    sql_damaged(sql, message.data);
    buffer_free(&message);
}

void checksums_check(Sql *sql) {
    // First, since the rest is built from the names of the columns.
    if (!sql_number(sql, "SELECT sum = " SCHEMA_TALLY " FROM tallies WHERE name = 'sqlite_schema'",
                    NULL))
        sql_damaged(sql, "its tables are not defined as they were");
    check_tally(sql, "sqlite_sequence", sql_number(sql, "SELECT " SEQUENCE_TALLY, NULL));
    for (const Table *table = TABLES; table < TABLES_END; table++) {
        if (!table->has_tally)
            continue;
        Buffer check = make_row_check(sql, table);
        check_tally(sql, table->name,
                    sql_format(sql, "SELECT sum(%s) FROM %s WHERE %s", TALLY_TERM, table->name,
                               table->blob ? "TRUE" : check.data));
        buffer_free(&check);
    }
}
