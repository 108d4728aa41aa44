// Storing lines and checkpoints.
#include "store/lines.h"

#include "store/journal.h"
#include "store/sql.h"

#include <endian.h>
#include <sqlite3.h>
#include <string.h>

void line_free(Line *line) {
    spans_free(&line->entries);
    spans_free(&line->retracted);
    line->checkpoint = 0;
}

Line line_copy(const Line *line) {
    return (Line){line->checkpoint, spans_copy(&line->entries), spans_copy(&line->retracted)};
}

int64_t line_game(const Line *line) {
    return line->entries.count ? line->entries.items[0].first : 0;
}

void line_cut(Line *line, int64_t last_seq) {
    spans_remove(&line->entries, last_seq + 1, LINE_END);
    spans_remove(&line->retracted, last_seq + 1, LINE_END);
}

static Buffer encode_spans(const Spans *spans) {
    Buffer bytes = {0};
    for (size_t i = 0; i < spans->count; i++) {
        uint64_t ends[] = {htole64((uint64_t)spans->items[i].first),
                           htole64((uint64_t)spans->items[i].last)};
        buffer_append(&bytes, ends, sizeof ends);
    }
    return bytes;
}

static Spans column_spans(Statement *row, int column) {
    const char *bytes = sqlite3_column_blob(row, column);
    size_t length = (size_t)sqlite3_column_bytes(row, column);
    Spans spans = {0};
    uint64_t ends[2];
    for (size_t at = 0; at + sizeof ends <= length; at += sizeof ends) {
        memcpy(ends, bytes + at, sizeof ends);
        spans_add(&spans, number_max((int64_t)le64toh(ends[0]), 1),
                  number_min((int64_t)le64toh(ends[1]), LINE_END));
    }
    return spans;
}

void store_put_line(Store *store, int64_t id, const Line *line) {
    Buffer entries = encode_spans(&line->entries);
    Buffer retracted = encode_spans(&line->retracted);
    sql_run(store_sql(store), "REPLACE INTO lines VALUES (?, ?, ?, ?, NULL)",
            WITH(NUMBER(id), NUMBER(line->checkpoint), BYTES(entries.data, entries.length),
                 BYTES(retracted.data, retracted.length)));
    buffer_free(&entries);
    buffer_free(&retracted);
}

Line lines_read(Sql *sql, int64_t id) {
    Statement *row =
        sql_query(sql, "SELECT checkpoint, entries, retracted FROM checked_lines WHERE id = ?",
                  WITH(NUMBER(id)));
    Line line = {0};
    if (sql_next(sql, row))
        line = (Line){column_number(row, 0), column_spans(row, 1), column_spans(row, 2)};
    sqlite3_reset(row);
    return line;
}

bool store_read_line(Store *store, int64_t id, Line *line, Error *error) {
    *line = lines_read(store_sql(store), id);
    return sql_finish(store_sql(store), error);
}

// Checkpoints

void store_add_checkpoint(Store *store, int64_t line, Checkpoint *checkpoint) {
    Sql *sql = store_sql(store);
    checkpoint->id = sql_insert(
        sql,
        "INSERT INTO checkpoints VALUES"
        " (NULL, ?, ?, ?, ?, ?, ?, (SELECT checkpoint FROM checked_lines WHERE id = ?), NULL)",
        WITH(NUMBER(checkpoint->image), NUMBER(checkpoint->seq), NUMBER(checkpoint->generation),
             NUMBER(checkpoint->time_ms), NUMBER(checkpoint->replay_ns),
             NUMBER(checkpoint->journal_bytes), NUMBER(line)));
    sql_run(sql, "UPDATE lines SET checkpoint = ? WHERE id = ?",
            WITH(NUMBER(checkpoint->id), NUMBER(line)));
}

bool store_find_checkpoint(Store *store, const Line *line, int64_t seq, int64_t generation,
                           Checkpoint *checkpoint, Error *error) {
    Sql *sql = store_sql(store);
    // The chain comes newest first, and is walked no further than the row that is taken.
    Statement *row = sql_query(sql,
                               WITH_CHAIN_FROM("?") "SELECT id, image, seq, generation FROM chain"
                                                    " WHERE seq <= ? AND generation <= ? LIMIT 1",
                               WITH(NUMBER(line->checkpoint), NUMBER(seq), NUMBER(generation)));
    if (sql_next(sql, row))
        *checkpoint = (Checkpoint){.id = column_number(row, 0),
                                   .image = column_number(row, 1),
                                   .seq = column_number(row, 2),
                                   .generation = column_number(row, 3)};
    else
        sql_damaged(sql, "a checkpoint is missing");
    return sql_finish(sql, error);
}

// How far back a line reaches

// A rewind can reach the oldest checkpoint's own last entry only if both are at one generation.
static bool find_oldest_seq(void *context, const Entry *entry) {
    HistoryInfo *info = context;
    if (entry->generation < info->oldest_generation)
        return true;
    info->oldest_seq = entry->seq;
    return false;
}

static bool find_last_edit(void *context, const Entry *entry) {
    HistoryInfo *info = context;
    if (!entry->is_edit)
        return true;
    info->last_edit_seq = entry->seq;
    info->last_edit_generation = entry->generation;
    return false;
}

bool store_read_history(Store *store, const Line *line, History *history, Error *error) {
    Sql *sql = store_sql(store);
    History read = {0};
    HistoryInfo *info = &read.info;
    Statement *row =
        sql_query(sql, WITH_CHAIN_FROM("?") "SELECT seq, generation FROM chain ORDER BY id LIMIT 1",
                  WITH(NUMBER(line->checkpoint)));
    if (sql_next(sql, row)) {
        read.base_seq = column_number(row, 0);
        info->oldest_generation = column_number(row, 1);
    }
    info->oldest_seq = read.base_seq + 1;
    if (!store_read_entries(store, &line->entries, read.base_seq, LINE_END, find_oldest_seq, info,
                            error) ||
        !store_read_entries(store, &line->entries, LINE_END, info->oldest_seq, find_last_edit, info,
                            error))
        return false;
    *history = read;
    return true;
}
