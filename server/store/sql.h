// A connection to SQLite: cached statements, bound values and sticky errors.
//
// After the first error, every statement does nothing and finds no rows, until sql_finish() reports
// it. So a run of statements needs only one check, at its end.
#pragma once

#include "base/error.h"
#include "protocol/records.h"

typedef struct Sql Sql;
typedef struct sqlite3_stmt Statement;

enum {
    PAGE_BYTES = 4096
};

#define SQL_DISK_FULL "the disk is full"

// What a row of that length takes of the file, among others like it.
int64_t sql_row_bytes(int64_t length);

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

typedef enum SqlMode {
    SQL_READ_WRITE,
    SQL_READ_ONLY,
    // A WAL needs an index in a file of its own, which a full or read-only folder may have no room
    // for. These keep it in memory.
    SQL_EXCLUSIVE, // shuts every other process out
    SQL_UNLOCKED,  // only reads, and is unsafe if another process writes
    SQL_IMMUTABLE, // the same, and ignores any WAL
} SqlMode;

// Not yet connected.
Sql *sql_create(void);
void sql_destroy(Sql *sql);
// Closes any earlier connection. The file must exist. A NULL path is a new database in memory.
void sql_connect(Sql *sql, const char *path, SqlMode mode);
// Frees the cached statements and pages. None may be in use.
void sql_release_memory(Sql *sql);
// For the calls of SQLite's that have no wrapper here.
struct sqlite3 *sql_handle(Sql *sql);

// `text` is one statement, and a string literal.
Statement *sql_query(Sql *sql, const char *text, const Value *values);
bool sql_next(Sql *sql, Statement *statement);
// Returns how many rows it changed.
int64_t sql_run(Sql *sql, const char *text, const Value *values);
// Returns the new row's id.
int64_t sql_insert(Sql *sql, const char *text, const Value *values);
// The first column of the first row; 0 if there is none.
int64_t sql_number(Sql *sql, const char *text, const Value *values);
// Any number of statements, prepared afresh.
void sql_script(Sql *sql, const char *text);
// The same, from a format. Never give it a user's text. Returns the first column of the last row.
int64_t sql_format(Sql *sql, const char *format, ...) __attribute__((format(printf, 2, 3)));

// The length of the file as of this transaction, and how much of that is free pages.
int64_t sql_file_bytes(Sql *sql);
int64_t sql_free_bytes(Sql *sql);

int64_t column_number(Statement *row, int column);
// Never NULL. It lasts until the next row.
const char *column_text(Statement *row, int column);
void column_copy_text(Statement *row, int column, char *text, size_t size);
// Returns false, with the bytes zeroed, unless there are exactly `size`.
bool column_copy_bytes(Statement *row, int column, void *bytes, size_t size);
// Four columns: x, y, w and h.
Rect column_rect(Statement *row, int column);
// These two find the store damaged if the text is no such thing.
Rule column_rule(Sql *sql, Statement *row, int column);
Role column_role(Sql *sql, Statement *row, int column);

// Records a result of SQLite's, unless it is a success.
void sql_check(Sql *sql, int result);
void sql_damaged(Sql *sql, const char *what);
// Records any other failure.
void sql_fail(Sql *sql, const char *message);
bool sql_has_failed(const Sql *sql);
// Ends every statement, and reports and forgets the error.
bool sql_finish(Sql *sql, Error *error);
