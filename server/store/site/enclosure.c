// Enclosing boards in a backup, and taking them out.
#include "store/site/enclosure.h"

#include "base/memory.h"
#include "store/site/folders.h"
#include "store/store.h"
#include "system/file.h"
#include "system/limits.h"

#include <errno.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PIECE_BYTES MIB

void enclosure_add(Sql *backup, const char *name, const char *path) {
    FILE *file = fopen(path, "re");
    if (!file) {
        sql_fail(backup, strerror(errno));
        return;
    }
    sql_run(backup, "DELETE FROM enclosed WHERE board = ?", WITH(TEXT(name)));
    char *piece = memory_alloc(PIECE_BYTES);
    for (int64_t number = 0; !feof(file) && !ferror(file); number++) {
        size_t length = fread(piece, 1, PIECE_BYTES, file);
        sql_run(backup, "INSERT INTO enclosed VALUES (?, ?, ?)",
                WITH(TEXT(name), NUMBER(number), BYTES(piece, length)));
    }
    if (ferror(file))
        sql_fail(backup, strerror(errno));
    free(piece);
    fclose(file);
}

typedef struct Unpacking {
    Sql *backup;
    const char *name;
} Unpacking;

static bool write_pieces(void *context, const char *path, Error *error) {
    const Unpacking *unpacking = context;
    Sql *sql = unpacking->backup;
    FILE *file = fopen(path, "we");
    bool ok = file;
    Statement *row = sql_query(sql, "SELECT bytes FROM enclosed WHERE board = ? ORDER BY number",
                               WITH(TEXT(unpacking->name)));
    while (ok && sql_next(sql, row)) {
        size_t length = (size_t)sqlite3_column_bytes(row, 0);
        ok = length == 0 || fwrite(sqlite3_column_blob(row, 0), length, 1, file) == 1;
    }
    ok = file && fclose(file) == 0 && ok;
    return (ok && !sql_has_failed(sql)) || error_set(error, ERROR_STORAGE, "%s", strerror(errno));
}

static void unpack_board(Sql *backup, const char *data, const char *name) {
    Buffer draft = {0};
    Buffer path = {0};
    Error error;
    bool ok = folders_make_draft(data, &draft, &error);
    buffer_printf(&path, "%s/" STORE_FILE_NAME, draft.data);
    if (!ok ||
        !file_replace(path.data, FILE_MODE_PRIVATE, write_pieces, &(Unpacking){backup, name},
                      &error) ||
        !folders_publish(data, draft.data, name, &error)) {
        folders_remove_draft(draft.data);
        error_format(&error, ERROR_STORAGE, "cannot take the board %s out of it: %s", name,
                     error.message);
        sql_fail(backup, error.message);
    }
    buffer_free(&path);
    buffer_free(&draft);
}

void enclosure_unpack(Sql *backup, const char *data) {
    Statement *row = sql_query(backup, "SELECT DISTINCT board FROM enclosed", NULL);
    while (sql_next(backup, row)) {
        const char *name = column_text(row, 0);
        Buffer folder = folders_path(data, name);
        if (!board_name_is_valid(name))
            sql_damaged(backup, "a board that is enclosed in it has no proper name");
        else if (access(folder.data, F_OK) != 0)
            unpack_board(backup, data, name);
        buffer_free(&folder);
    }
}

void enclosure_clear(Sql *backup) {
    sql_run(backup, "DELETE FROM enclosed", NULL);
}
