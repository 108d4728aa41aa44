// The journal and the checkpoints.
#include "store/history.h"

#include "store/checksums.h"

#include <sqlite3.h>

// The other columns of a row.
#define ENTRY_OVERHEAD_BYTES 52

int64_t entry_size_bytes(const Entry *entry) {
    return sql_row_bytes((int64_t)entry->writes_length + ENTRY_OVERHEAD_BYTES);
}

void store_add_entry(Store *store, const Entry *entry) {
    Rect bounds = entry->bounds;
    sql_run(store_sql(store),
            "INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, " CHECKSUM_PLACEHOLDER
            ", ?)",
            WITH(NUMBER(entry->seq), NUMBER(entry->generation), NUMBER(entry->time_ms),
                 NUMBER(entry->player), TEXT(entry->kind), NUMBER(entry->is_edit), NUMBER(bounds.x),
                 NUMBER(bounds.y), NUMBER(bounds.w), NUMBER(bounds.h), NUMBER(entry->cells),
                 BYTES(entry->writes, entry->writes_length)));
}

#define SELECT_ENTRIES                                                                             \
    "SELECT seq, generation, time_ms, player, kind, is_edit, x, y, w, h, cells, writes"            \
    " FROM checked_journal WHERE seq BETWEEN min(?1, ?2) AND max(?1, ?2) ORDER BY seq"

bool store_read_entries(Store *store, int64_t first_seq, int64_t last_seq, EntryVisitor *visit,
                        void *context, Error *error) {
    Sql *sql = store_sql(store);
    const char *query = first_seq <= last_seq ? SELECT_ENTRIES : SELECT_ENTRIES " DESC";
    Statement *row = sql_query(sql, query, WITH(NUMBER(first_seq), NUMBER(last_seq)));
    while (sql_next(sql, row)) {
        Entry entry = {
            .seq = column_number(row, 0),
            .generation = column_number(row, 1),
            .time_ms = column_number(row, 2),
            .player = column_number(row, 3),
            .kind = column_text(row, 4),
            .is_edit = column_number(row, 5),
            .bounds = column_rect(row, 6),
            .cells = column_number(row, 10),
            .writes = sqlite3_column_blob(row, 11),
        };
        entry.writes_length = (size_t)sqlite3_column_bytes(row, 11);
        if (!visit(context, &entry))
            break;
    }
    return sql_finish(sql, error);
}

bool store_read_entry_generation(Store *store, int64_t seq, int64_t *generation, Error *error) {
    Sql *sql = store_sql(store);
    Statement *row =
        sql_query(sql, "SELECT generation FROM checked_journal WHERE seq = ?", WITH(NUMBER(seq)));
    *generation = sql_next(sql, row) ? column_number(row, 0) : -1;
    return sql_finish(sql, error);
}

bool store_read_forgotten_seq(Store *store, int64_t player, int64_t *seq, Error *error) {
    Sql *sql = store_sql(store);
    *seq = sql_number(sql, "SELECT max(last_seq) FROM checked_forgotten WHERE player IN (0, ?)",
                      WITH(NUMBER(player)));
    return sql_finish(sql, error);
}

void store_add_checkpoint(Store *store, Checkpoint *checkpoint) {
    checkpoint->id = sql_insert(
        store_sql(store), "INSERT INTO checkpoints VALUES (NULL, ?, ?, ?, ?, ?, ?, NULL)",
        WITH(NUMBER(checkpoint->image), NUMBER(checkpoint->seq), NUMBER(checkpoint->generation),
             NUMBER(checkpoint->time_ms), NUMBER(checkpoint->replay_ns),
             NUMBER(checkpoint->journal_bytes)));
}

bool store_find_checkpoint(Store *store, int64_t seq, int64_t generation, Checkpoint *checkpoint,
                           Error *error) {
    Sql *sql = store_sql(store);
    Statement *row = sql_query(sql,
                               "SELECT id, image, seq, generation FROM checked_checkpoints"
                               " WHERE seq <= ? AND generation <= ? ORDER BY id DESC LIMIT 1",
                               WITH(NUMBER(seq), NUMBER(generation)));
    if (sql_next(sql, row))
        *checkpoint = (Checkpoint){.id = column_number(row, 0),
                                   .image = column_number(row, 1),
                                   .seq = column_number(row, 2),
                                   .generation = column_number(row, 3)};
    else
        sql_damaged(sql, "a checkpoint is missing");
    return sql_finish(sql, error);
}

bool store_read_history(Store *store, History *history, Error *error) {
    Sql *sql = store_sql(store);
    History read = {0};
    HistoryInfo *info = &read.info;
    Statement *row =
        sql_query(sql, "SELECT seq, generation FROM checked_checkpoints ORDER BY id LIMIT 1", NULL);
    if (sql_next(sql, row)) {
        read.base_seq = column_number(row, 0);
        info->oldest_generation = column_number(row, 1);
    }
    // Just after the checkpoint's own last entry is out of reach, unless no time passed between.
    info->oldest_seq = sql_number(
        sql,
        "SELECT ifnull(min(seq), ?1 + 1) FROM checked_journal WHERE seq >= ?1 AND generation >= ?2",
        WITH(NUMBER(read.base_seq), NUMBER(info->oldest_generation)));

    row = sql_query(sql,
                    "SELECT seq, generation FROM checked_journal WHERE is_edit AND seq >= ?"
                    " ORDER BY seq DESC LIMIT 1",
                    WITH(NUMBER(info->oldest_seq)));
    if (sql_next(sql, row)) {
        info->last_edit_seq = column_number(row, 0);
        info->last_edit_generation = column_number(row, 1);
    }
    if (!sql_finish(sql, error))
        return false;
    *history = read;
    return true;
}

bool store_has_writes_after(Store *store, int64_t seq) {
    return sql_number(store_sql(store),
                      "SELECT 1 FROM journal WHERE seq > ? AND length(writes) LIMIT 1",
                      WITH(NUMBER(seq)));
}

void store_drop_history(Store *store) {
    Sql *sql = store_sql(store);
    checksums_empty_table(sql, "journal");
    sql_script(sql, "DELETE FROM checkpoints; DELETE FROM forgotten");
}

void store_drop_checkpoints_after(Store *store, int64_t id) {
    sql_run(store_sql(store), "DELETE FROM checkpoints WHERE id > ?", WITH(NUMBER(id)));
}

void store_drop_entries_after(Store *store, int64_t seq) {
    sql_run(store_sql(store), "DELETE FROM journal WHERE seq > ?", WITH(NUMBER(seq)));
}

void store_drop_edits(Store *store, const int64_t *players, size_t count, int64_t since_seq) {
    Buffer script = {0};
    buffer_append_text(&script, "DELETE FROM journal WHERE is_edit AND seq >= ");
    buffer_append_integer(&script, since_seq);
    buffer_append_text(&script, " AND player IN (");
    for (size_t i = 0; i < count; i++) {
        buffer_append_text(&script, i ? "," : "");
        buffer_append_integer(&script, players[i]);
    }
    buffer_append_char(&script, ')');
    sql_script(store_sql(store), script.data);
    buffer_free(&script);
}
