// The inside of a store, and how its files run SQL.
//
// Errors are sticky: after the first, every statement does nothing and finds no rows, until
// sql_finish() reports it. So a run of statements reads as a run, with one check at its end.
#pragma once

#include "base/map.h"
#include "store/store.h"

typedef struct sqlite3_stmt Statement;

struct Store {
    struct sqlite3 *database;
    char *path;
    int folder_descriptor; // holds the lock; -1 in memory
    Map statements;        // the address of a string literal -> it, prepared
    Error error;
    bool writing; // between store_begin() and its commit
    int64_t max_history_bytes;
    int64_t size_bytes;
    bool has_log;
    int64_t log_pages;
    int64_t folded_pages; // how long the log was when last folded
};

enum {
    PAGE_BYTES = 4096
};

typedef struct Value {
    enum {
        VALUE_END,
        VALUE_NUMBER,
        VALUE_TEXT,
        VALUE_BYTES
    } kind;
    int64_t number; // or the length of the bytes
    const void *bytes;
} Value;

#define NUMBER(value) ((Value){VALUE_NUMBER, (int64_t)(value), NULL})
#define TEXT(text) ((Value){VALUE_TEXT, 0, (text)})
#define BYTES(bytes, length) ((Value){VALUE_BYTES, (int64_t)(length), (bytes)})
// A statement's parameters, in order; NULL will do for none. They must outlast the reading of it.
#define WITH(...) ((const Value[]){__VA_ARGS__, {VALUE_END, 0, NULL}})

// `sql` is one statement, and a string literal.
Statement *sql_query(Store *store, const char *sql, const Value *values);
bool sql_next(Store *store, Statement *statement);
// Returns how many rows it changed.
int64_t sql_run(Store *store, const char *sql, const Value *values);
// Returns the new row's id.
int64_t sql_insert(Store *store, const char *sql, const Value *values);
// The first column of the first row; 0 if there is none.
int64_t sql_number(Store *store, const char *sql, const Value *values);
// Any number of statements, prepared afresh.
void sql_script(Store *store, const char *sql);

int64_t column_number(Statement *row, int column);
// Never NULL. It lasts until the next row.
const char *column_text(Statement *row, int column);
void column_copy_text(Statement *row, int column, char *text, size_t size);
// Returns false, with the bytes zeroed, unless there are exactly `size`.
bool column_copy_bytes(Statement *row, int column, void *bytes, size_t size);
// Four columns: x, y, w and h.
Rect column_rect(Statement *row, int column);
// These two find the store damaged if the text is no such thing.
Rule column_rule(Store *store, Statement *row, int column);
Role column_role(Store *store, Statement *row, int column);

// Records a result of SQLite's, unless it is a success.
void sql_check(Store *store, int result);
void sql_damaged(Store *store, const char *what);
// Ends every statement, and reports and forgets the error.
bool sql_finish(Store *store, Error *error);
// Forgets the prepared statements and closes the database.
void sql_close(Store *store);
