// A connection to SQLite.
#include "store/sql.h"

#include "base/buffer.h"
#include "base/map.h"
#include "base/memory.h"

#include <errno.h>
#include <sqlite3.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Only a backup or an inspection by hand ever holds a lock of SQLite's, and not for long.
#define BUSY_TIMEOUT_MS 2000

struct Sql {
    sqlite3 *database;
    Map statements; // the address of a string literal -> it, prepared
    Error error;
};

bool sql_has_failed(const Sql *sql) {
    return sql->error.code != ERROR_NONE;
}

void sql_fail(Sql *sql, const char *message) {
    if (!sql_has_failed(sql))
        error_format(&sql->error, ERROR_STORAGE, "%s", message);
}

void sql_damaged(Sql *sql, const char *what) {
    if (!sql_has_failed(sql))
        error_format(&sql->error, ERROR_STORAGE, "the file is damaged: %s", what);
}

void sql_check(Sql *sql, int result) {
    if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE || sql_has_failed(sql))
        return;
    if (result == SQLITE_NOMEM)
        memory_check(NULL);
    int cause = errno; // sqlite3_system_errno() misses a failure in a commit
    const char *message = sqlite3_errmsg(sql->database);
    // Our SQL is fixed, so a plain SQLITE_ERROR means that a table is not as we left it.
    if (result == SQLITE_CORRUPT || result == SQLITE_NOTADB || result == SQLITE_ERROR)
        sql_damaged(sql, message);
    else if (result == SQLITE_FULL ||
             (result == SQLITE_IOERR && (cause == ENOSPC || cause == EDQUOT)))
        sql_fail(sql, SQL_DISK_FULL);
    else if ((result == SQLITE_IOERR || result == SQLITE_CANTOPEN) && cause != 0)
        error_format(&sql->error, ERROR_STORAGE, "%s: %s", message, strerror(cause));
    else
        error_format(&sql->error, ERROR_STORAGE, "%s", message);
}

static int bind_value(Statement *statement, int index, Value value) {
    if (value.kind == VALUE_NUMBER)
        return sqlite3_bind_int64(statement, index, value.number);
    if (value.kind == VALUE_TEXT)
        return sqlite3_bind_text(statement, index, value.bytes, -1, SQLITE_STATIC);
    return sqlite3_bind_blob64(statement, index, value.number ? value.bytes : "",
                               (sqlite3_uint64)value.number, SQLITE_STATIC);
}

Statement *sql_query(Sql *sql, const char *text, const Value *values) {
    if (sql_has_failed(sql))
        return NULL;
    uint64_t key = (uintptr_t)text;
    Statement *statement = map_get(&sql->statements, &key);
    if (!statement) {
        sql_check(sql, sqlite3_prepare_v3(sql->database, text, -1, SQLITE_PREPARE_PERSISTENT,
                                          &statement, NULL));
        if (!statement)
            return NULL;
        map_put(&sql->statements, &key, statement);
    }
    sqlite3_reset(statement);
    for (int i = 0; values && values[i].kind != VALUE_END; i++)
        sql_check(sql, bind_value(statement, i + 1, values[i]));
    return statement;
}

bool sql_next(Sql *sql, Statement *statement) {
    if (sql_has_failed(sql))
        return false;
    errno = 0; // so as not to blame an earlier error
    int result = sqlite3_step(statement);
    sql_check(sql, result);
    return result == SQLITE_ROW;
}

int64_t sql_run(Sql *sql, const char *text, const Value *values) {
    Statement *statement = sql_query(sql, text, values);
    while (sql_next(sql, statement))
        continue;
    return sql_has_failed(sql) ? 0 : sqlite3_changes(sql->database);
}

int64_t sql_insert(Sql *sql, const char *text, const Value *values) {
    return sql_run(sql, text, values) ? sqlite3_last_insert_rowid(sql->database) : 0;
}

int64_t sql_number(Sql *sql, const char *text, const Value *values) {
    Statement *row = sql_query(sql, text, values);
    int64_t number = sql_next(sql, row) ? column_number(row, 0) : 0;
    sqlite3_reset(row);
    return number;
}

static int take_number(void *context, int count, char **values, char **names) {
    (void)count;
    (void)names;
    *(int64_t *)context = values[0] ? strtoll(values[0], NULL, 10) : 0;
    return SQLITE_OK;
}

int64_t sql_format(Sql *sql, const char *format, ...) {
    if (sql_has_failed(sql))
        return 0;
    va_list arguments;
    va_start(arguments, format);
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        memory_check(NULL);
    va_end(arguments);
    int64_t number = 0;
    errno = 0;
    sql_check(sql, sqlite3_exec(sql->database, text, take_number, &number, NULL));
    free(text);
    return number;
}

void sql_script(Sql *sql, const char *text) {
    sql_format(sql, "%s", text);
}

int64_t sql_file_bytes(Sql *sql) {
    return sql_number(sql, "PRAGMA page_count", NULL) * PAGE_BYTES;
}

int64_t sql_free_bytes(Sql *sql) {
    return sql_number(sql, "PRAGMA freelist_count", NULL) * PAGE_BYTES;
}

// The rules are those of https://sqlite.org/fileformat2.html#b_tree_pages. A row that is too long
// for a page keeps a part there, and the rest fills overflow pages.
int64_t sql_row_bytes(int64_t length) {
    const int64_t max_local = PAGE_BYTES - 35;
    const int64_t min_local = (PAGE_BYTES - 12) * 32 / 255 - 23;
    const int64_t overflow_room = PAGE_BYTES - 4;
    const int64_t page_room = PAGE_BYTES - 8;
    const int64_t cell_overhead = 12;

    int64_t local = length;
    if (length > max_local) {
        local = min_local + (length - min_local) % overflow_room;
        local = local > max_local ? min_local : local;
    }
    int64_t overflow_pages = (length - local + overflow_room - 1) / overflow_room;
    return overflow_pages * PAGE_BYTES + PAGE_BYTES / (page_room / (local + cell_overhead));
}

int64_t column_number(Statement *row, int column) {
    return sqlite3_column_int64(row, column);
}

const char *column_text(Statement *row, int column) {
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text ? text : "";
}

void column_copy_text(Statement *row, int column, char *text, size_t size) {
    snprintf(text, size, "%s", column_text(row, column));
}

bool column_copy_bytes(Statement *row, int column, void *bytes, size_t size) {
    const void *stored = sqlite3_column_blob(row, column);
    bool fits = (size_t)sqlite3_column_bytes(row, column) == size;
    if (fits)
        memcpy(bytes, stored, size);
    else
        memset(bytes, 0, size);
    return fits;
}

Rect column_rect(Statement *row, int column) {
    return (Rect){column_number(row, column), column_number(row, column + 1),
                  column_number(row, column + 2), column_number(row, column + 3)};
}

Rule column_rule(Sql *sql, Statement *row, int column) {
    Rule rule;
    Error error;
    if (rule_parse(column_text(row, column), &rule, &error))
        return rule;
    sql_damaged(sql, error.message);
    return rule_life();
}

Role column_role(Sql *sql, Statement *row, int column) {
    Role role = ROLE_NONE;
    if (!role_from_name(column_text(row, column), &role))
        sql_damaged(sql, "it names an unknown role");
    return role;
}

bool sql_finish(Sql *sql, Error *error) {
    Statement *statement;
    for (size_t at = 0; (statement = map_next(&sql->statements, &at));)
        if (sqlite3_stmt_busy(statement))
            sqlite3_reset(statement);
    if (!sql_has_failed(sql))
        return true;
    *error = sql->error;
    sql->error.code = ERROR_NONE;
    return false;
}

static void forget_statements(Sql *sql) {
    Statement *statement;
    for (size_t at = 0; (statement = map_next(&sql->statements, &at));)
        sqlite3_finalize(statement);
    map_free(&sql->statements);
}

void sql_release_memory(Sql *sql) {
    forget_statements(sql);
    sqlite3_db_release_memory(sql->database);
}

static void disconnect(Sql *sql) {
    forget_statements(sql);
    sqlite3_close(sql->database);
    sql->database = NULL;
}

Sql *sql_create(void) {
    Sql *sql = memory_alloc(sizeof *sql);
    sql->statements = map_make(sizeof(uint64_t));
    return sql;
}

void sql_destroy(Sql *sql) {
    disconnect(sql);
    free(sql);
}

// Every byte is escaped, so that SQLite takes no part of a path for a parameter.
static Buffer make_uri(const char *path) {
    Buffer uri = {0};
    buffer_append_text(&uri, path ? "file:" : "file::memory:");
    for (; path && *path; path++)
        buffer_printf(&uri, "%%%02X", (unsigned char)*path);
    return uri;
}

void sql_connect(Sql *sql, const char *path, SqlMode mode) {
    disconnect(sql);
    Buffer uri = make_uri(path);
    if (mode == SQL_UNLOCKED || mode == SQL_IMMUTABLE)
        buffer_append_text(&uri, mode == SQL_UNLOCKED ? "?vfs=unix-none" : "?immutable=1");
    bool writes = mode == SQL_READ_WRITE || mode == SQL_EXCLUSIVE;
    int flags = writes ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
    sql_check(sql, sqlite3_open_v2(uri.data, &sql->database,
                                   flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL));
    buffer_free(&uri);
    sqlite3_busy_timeout(sql->database, BUSY_TIMEOUT_MS);
    // Closing would copy the WAL into the file, which must not happen to one that we refuse.
    sqlite3_db_config(sql->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    if (mode == SQL_EXCLUSIVE || mode == SQL_UNLOCKED)
        sql_script(sql, "PRAGMA locking_mode = EXCLUSIVE");
}

sqlite3 *sql_handle(Sql *sql) {
    return sql->database;
}
