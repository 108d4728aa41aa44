// Images and their pieces.
#include "store/images.h"

#include "base/memory.h"
#include "store/checksums.h"

#include <sqlite3.h>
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
    size_t before = piece->length;
    Bytef *bytes = (Bytef *)buffer_extend(piece, length);
    bool whole = uncompress(bytes, &length, packed, (uLong)sqlite3_column_bytes(row, 0)) == Z_OK;
    buffer_truncate(piece, before + (whole ? length : 0));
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
