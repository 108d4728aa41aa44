// Running SQL: cached statements, bound values and sticky errors.
#include "store/sql.h"

#include "base/memory.h"

#include <errno.h>
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>

static bool has_failed(const Store *store) {
    return store->error.code != ERROR_NONE;
}

void sql_damaged(Store *store, const char *what) {
    if (!has_failed(store))
        error_format(&store->error, ERROR_STORAGE, "the file is damaged: %s", what);
}

void sql_check(Store *store, int result) {
    if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE || has_failed(store))
        return;
    if (result == SQLITE_NOMEM)
        memory_check(NULL);
    int cause = errno; // sqlite3_system_errno() misses a failure in a commit
    const char *message = sqlite3_errmsg(store->database);
    // Our SQL is fixed, so a plain SQLITE_ERROR means that a table is not as we left it.
    if (result == SQLITE_CORRUPT || result == SQLITE_NOTADB || result == SQLITE_ERROR)
        sql_damaged(store, message);
    else if (result == SQLITE_FULL)
        error_format(&store->error, ERROR_STORAGE, "the disk is full");
    else if ((result == SQLITE_IOERR || result == SQLITE_CANTOPEN) && cause != 0)
        error_format(&store->error, ERROR_STORAGE, "%s: %s", message, strerror(cause));
    else
        error_format(&store->error, ERROR_STORAGE, "%s", message);
}

static int bind_value(Statement *statement, int index, Value value) {
    if (value.kind == VALUE_NUMBER)
        return sqlite3_bind_int64(statement, index, value.number);
    if (value.kind == VALUE_TEXT)
        return sqlite3_bind_text(statement, index, value.bytes, -1, SQLITE_STATIC);
    return sqlite3_bind_blob64(statement, index, value.number ? value.bytes : "",
                               (sqlite3_uint64)value.number, SQLITE_STATIC);
}

Statement *sql_query(Store *store, const char *sql, const Value *values) {
    if (has_failed(store))
        return NULL;
    uint64_t key = (uintptr_t)sql;
    Statement *statement = map_get(&store->statements, &key);
    if (!statement) {
        sql_check(store, sqlite3_prepare_v3(store->database, sql, -1, SQLITE_PREPARE_PERSISTENT,
                                            &statement, NULL));
        if (!statement)
            return NULL;
        map_put(&store->statements, &key, statement);
    }
    sqlite3_reset(statement);
    for (int i = 0; values && values[i].kind != VALUE_END; i++)
        sql_check(store, bind_value(statement, i + 1, values[i]));
    return statement;
}

bool sql_next(Store *store, Statement *statement) {
    if (has_failed(store))
        return false;
    errno = 0; // so as not to blame an earlier error
    int result = sqlite3_step(statement);
    sql_check(store, result);
    return result == SQLITE_ROW;
}

int64_t sql_run(Store *store, const char *sql, const Value *values) {
    Statement *statement = sql_query(store, sql, values);
    while (sql_next(store, statement))
        continue;
    return has_failed(store) ? 0 : sqlite3_changes(store->database);
}

int64_t sql_insert(Store *store, const char *sql, const Value *values) {
    return sql_run(store, sql, values) ? sqlite3_last_insert_rowid(store->database) : 0;
}

int64_t sql_number(Store *store, const char *sql, const Value *values) {
    Statement *row = sql_query(store, sql, values);
    int64_t number = sql_next(store, row) ? column_number(row, 0) : 0;
    sqlite3_reset(row);
    return number;
}

void sql_script(Store *store, const char *sql) {
    if (!has_failed(store))
        sql_check(store, sqlite3_exec(store->database, sql, NULL, NULL, NULL));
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

Rule column_rule(Store *store, Statement *row, int column) {
    Rule rule;
    Error error;
    if (rule_parse(column_text(row, column), &rule, &error))
        return rule;
    sql_damaged(store, error.message);
    return rule_life();
}

Role column_role(Store *store, Statement *row, int column) {
    Role role = ROLE_NONE;
    if (!role_from_name(column_text(row, column), &role))
        sql_damaged(store, "it names an unknown role");
    return role;
}

bool sql_finish(Store *store, Error *error) {
    Statement *statement;
    for (size_t at = 0; (statement = map_next(&store->statements, &at));)
        if (sqlite3_stmt_busy(statement))
            sqlite3_reset(statement);
    if (!has_failed(store))
        return true;
    *error = store->error;
    store->error.code = ERROR_NONE;
    return false;
}

void sql_close(Store *store) {
    Statement *statement;
    for (size_t at = 0; (statement = map_next(&store->statements, &at));)
        sqlite3_finalize(statement);
    map_free(&store->statements);
    sqlite3_close(store->database);
    store->database = NULL;
}
