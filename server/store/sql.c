// A connection to SQLite.
#include "store/sql.h"

#include "base/buffer.h"
#include "base/map.h"
#include "base/memory.h"

#include <errno.h>
#include <sqlite3.h>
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
    else if (result == SQLITE_FULL)
        error_format(&sql->error, ERROR_STORAGE, "the disk is full");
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

void sql_script(Sql *sql, const char *text) {
    if (!sql_has_failed(sql))
        sql_check(sql, sqlite3_exec(sql->database, text, NULL, NULL, NULL));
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

static void disconnect(Sql *sql) {
    Statement *statement;
    for (size_t at = 0; (statement = map_next(&sql->statements, &at));)
        sqlite3_finalize(statement);
    map_free(&sql->statements);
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
    int flags = mode == SQL_READ_WRITE ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
    sql_check(sql, sqlite3_open_v2(uri.data, &sql->database,
                                   flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL));
    buffer_free(&uri);
    sqlite3_busy_timeout(sql->database, BUSY_TIMEOUT_MS);
    // Closing would copy the WAL into the file, which must not happen to one that we refuse.
    sqlite3_db_config(sql->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
}

sqlite3 *sql_handle(Sql *sql) {
    return sql->database;
}
