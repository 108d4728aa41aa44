// Images, their pieces, and saves.
#include "store/images.h"

#include "base/memory.h"
#include "store/checksums.h"
#include "system/limits.h"

#include <sqlite3.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

// What its other rows take, which is most of what a small image does.
#define PIECE_OVERHEAD_BYTES 128

void store_pack_piece(Buffer *piece) {
    Buffer packed = {0};
    uLongf length = compressBound(piece->length);
    Bytef *bytes = (Bytef *)buffer_extend(&packed, length);
    if (compress2(bytes, &length, (const Bytef *)piece->data, piece->length, Z_BEST_SPEED) != Z_OK)
        memory_check(NULL);
    buffer_free(piece);
    buffer_append(piece, bytes, length);
    buffer_free(&packed);
}

void store_add_piece(Store *store, Image *image, const Buffer *packed) {
    Sql *sql = store_sql(store);
    if (image->id == 0) {
        char rule[RULE_TEXT_SIZE];
        rule_format(&image->rule, rule);
        image->id =
            sql_insert(sql, "INSERT INTO images VALUES (NULL, ?, ?, ?, 0, 0, NULL)",
                       WITH(NUMBER(image->generation), NUMBER(image->population), TEXT(rule)));
    }
    sql_run(
        sql, "INSERT INTO pieces VALUES (?, ?, ?, " CHECKSUM_PLACEHOLDER ")",
        WITH(NUMBER(image->id), NUMBER(image->piece_count), BYTES(packed->data, packed->length)));
    image->piece_count++;
    sql_run(sql, "UPDATE images SET piece_count = ?, bytes = bytes + ? WHERE id = ?",
            WITH(NUMBER(image->piece_count),
                 NUMBER(sql_row_bytes((int64_t)packed->length) + PIECE_OVERHEAD_BYTES),
                 NUMBER(image->id)));
}

bool store_read_image(Store *store, int64_t id, Image *image, Error *error) {
    Sql *sql = store_sql(store);
    Statement *row = sql_query(
        sql, "SELECT generation, population, rule, piece_count FROM checked_images WHERE id = ?",
        WITH(NUMBER(id)));
    if (sql_next(sql, row))
        *image = (Image){id, column_number(row, 0), column_number(row, 1), column_rule(sql, row, 2),
                         column_number(row, 3)};
    else
        sql_damaged(sql, "an image of the board is missing");
    return sql_finish(sql, error);
}

static bool unpack(Statement *row, Buffer *piece) {
    const Bytef *packed = sqlite3_column_blob(row, 0);
    uLongf length = MAX_PIECE_BYTES;
    buffer_truncate(piece, 0);
    Bytef *bytes = (Bytef *)buffer_extend(piece, length);
    bool whole = uncompress(bytes, &length, packed, (uLong)sqlite3_column_bytes(row, 0)) == Z_OK;
    buffer_truncate(piece, whole ? length : 0);
    return whole;
}

bool store_read_piece(Store *store, int64_t image, int64_t number, Buffer *piece, Error *error) {
    Sql *sql = store_sql(store);
    Statement *row =
        sql_query(sql, "SELECT packed FROM checked_pieces WHERE image = ? AND number = ?",
                  WITH(NUMBER(image), NUMBER(number)));
    if (!sql_next(sql, row) || !unpack(row, piece))
        sql_damaged(sql, "a piece of an image is missing or fails its checksum");
    return sql_finish(sql, error);
}

static void put_save(Store *store, const char *name, SaveKind kind, int64_t image,
                     int64_t time_ms) {
    sql_run(store_sql(store), "REPLACE INTO saves VALUES (NULL, ?, ?, ?, ?, NULL)",
            WITH(TEXT(name), NUMBER(kind), NUMBER(image), NUMBER(time_ms)));
}

static int64_t find_save(Store *store, const char *name) {
    return sql_number(store_sql(store), "SELECT image FROM checked_saves WHERE name = ?",
                      WITH(TEXT(name)));
}

void store_put_named_save(Store *store, const char *name, int64_t image, int64_t time_ms) {
    put_save(store, name, SAVE_NAMED, image, time_ms);
}

void store_add_automatic_save(Store *store, char name[NAME_SIZE], SaveKind kind, int64_t image,
                              int64_t time_ms) {
    size_t length = strlen(name);
    for (int copy = 2; find_save(store, name); copy++)
        snprintf(name + length, NAME_SIZE - length, "-%d", copy);
    sql_run(store_sql(store),
            "DELETE FROM saves WHERE id IN"
            " (SELECT id FROM checked_saves WHERE automatic ORDER BY automatic, id DESC LIMIT -1 "
            "OFFSET ?)",
            WITH(NUMBER(MAX_AUTOMATIC_SAVES - 1)));
    put_save(store, name, kind, image, time_ms);
}

bool store_delete_save(Store *store, const char *name) {
    return sql_run(store_sql(store), "DELETE FROM saves WHERE name = ?", WITH(TEXT(name)));
}

bool store_find_save(Store *store, const char *name, int64_t *image, Error *error) {
    *image = find_save(store, name);
    return sql_finish(store_sql(store), error);
}

bool store_count_named_saves(Store *store, const char *but, int64_t *count, Error *error) {
    Sql *sql = store_sql(store);
    *count = sql_number(sql, "SELECT count(*) FROM saves WHERE NOT automatic AND name != ?",
                        WITH(TEXT(but)));
    return sql_finish(sql, error);
}

bool store_read_saves(Store *store, SaveInfo **saves, size_t *count, Error *error) {
    Sql *sql = store_sql(store);
    Statement *row =
        sql_query(sql,
                  "SELECT name, automatic, generation, population, rule, time_ms"
                  " FROM checked_saves AS saves JOIN checked_images AS images ON images.id = image"
                  " ORDER BY saves.id DESC",
                  NULL);
    size_t capacity = 0;
    *saves = NULL;
    *count = 0;
    while (sql_next(sql, row)) {
        *saves = memory_reserve(*saves, &capacity, *count + 1, sizeof **saves);
        SaveInfo *save = &(*saves)[(*count)++];
        column_copy_text(row, 0, save->name, sizeof save->name);
        save->automatic = column_number(row, 1);
        save->generation = column_number(row, 2);
        save->population = column_number(row, 3);
        column_copy_text(row, 4, save->rule, sizeof save->rule);
        save->time_ms = column_number(row, 5);
    }
    return sql_finish(sql, error);
}
