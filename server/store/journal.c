// Writing and reading the journal.
#include "store/journal.h"

#include "store/checksums.h"

#include <sqlite3.h>
#include <stdio.h>

// The other columns of a row.
#define ENTRY_OVERHEAD_BYTES 52

int64_t entry_size_bytes(const Entry *entry) {
    return sql_row_bytes((int64_t)entry->writes_length + ENTRY_OVERHEAD_BYTES);
}

EditInfo entry_describe(const Entry *entry) {
    // A crop reaches further than JSON's numbers do.
    const int64_t reach = 2 * REQUEST_COORDINATE_LIMIT;
    EditInfo edit = {
        .seq = entry->seq,
        .generation = entry->generation,
        .time_ms = entry->time_ms,
        .player = entry->player,
        .bounds = rect_intersect(entry->bounds, (Rect){-reach, -reach, 2 * reach, 2 * reach}),
        .cells = entry->cells,
    };
    snprintf(edit.kind, sizeof edit.kind, "%s", entry->kind);
    return edit;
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
    " FROM checked_journal WHERE seq BETWEEN ? AND ? ORDER BY seq"

// Returns whether the visit goes on.
static bool visit_span(Sql *sql, NumberSpan span, bool is_backwards, EntryVisitor *visit,
                       void *context) {
    Statement *row = sql_query(sql, is_backwards ? SELECT_ENTRIES " DESC" : SELECT_ENTRIES,
                               WITH(NUMBER(span.first), NUMBER(span.last)));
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
            return false;
    }
    return true;
}

bool store_read_entries(Store *store, const Spans *seqs, int64_t first_seq, int64_t last_seq,
                        EntryVisitor *visit, void *context, Error *error) {
    bool is_backwards = first_seq > last_seq;
    int64_t low = number_min(first_seq, last_seq);
    int64_t high = number_max(first_seq, last_seq);
    size_t begin = spans_find(seqs, low);
    size_t end = spans_find(seqs, high);
    end += end < seqs->count;
    for (size_t i = 0; i < end - begin; i++) {
        NumberSpan span = seqs->items[is_backwards ? end - 1 - i : begin + i];
        span = (NumberSpan){number_max(span.first, low), number_min(span.last, high)};
        if (!visit_span(store_sql(store), span, is_backwards, visit, context))
            break;
    }
    return sql_finish(store_sql(store), error);
}

static bool take_entry(void *context, const Entry *entry) {
    Entry *taken = context;
    *taken = *entry;
    taken->kind = taken->writes = NULL;
    return false;
}

bool store_find_entry(Store *store, const Spans *seqs, int64_t first_seq, int64_t last_seq,
                      Entry *entry, Error *error) {
    *entry = (Entry){0};
    return store_read_entries(store, seqs, first_seq, last_seq, take_entry, entry, error);
}

bool store_read_authors(Store *store, const Spans *seqs, int64_t first_seq, AuthorVisitor *visit,
                        void *context, Error *error) {
    Sql *sql = store_sql(store);
    bool goes_on = true;
    for (size_t i = spans_find(seqs, first_seq); i < seqs->count && goes_on; i++) {
        NumberSpan span = seqs->items[i];
        Statement *row = sql_query(
            sql,
            "SELECT seq, player FROM journal WHERE is_edit AND seq BETWEEN ? AND ? ORDER BY seq",
            WITH(NUMBER(number_max(span.first, first_seq)), NUMBER(span.last)));
        while (goes_on && sql_next(sql, row))
            goes_on = visit(context, column_number(row, 0), column_number(row, 1));
    }
    return sql_finish(sql, error);
}

bool store_read_forgotten_seq(Store *store, int64_t player, int64_t *seq, Error *error) {
    Sql *sql = store_sql(store);
    *seq = sql_number(sql, "SELECT max(last_seq) FROM checked_forgotten WHERE player IN (0, ?)",
                      WITH(NUMBER(player)));
    return sql_finish(sql, error);
}
