// Finding and deleting garbage.
#include "store/garbage.h"

#include "store/checksums.h"
#include "store/lines.h"
#include "system/limits.h"

// How much one transaction clears away, which is how long an edit may have to wait for it.
#define PIECES_PER_ROUND 16
#define ROWS_PER_ROUND 4096

void garbage_clear_checkpoints(Store *store) {
    sql_run(store_sql(store),
            "WITH RECURSIVE used(id) AS (SELECT checkpoint FROM checked_lines"
            " UNION SELECT parent FROM checked_checkpoints JOIN used USING (id))"
            " DELETE FROM checkpoints WHERE id NOT IN used",
            NULL);
}

static bool clear_images(Sql *sql) {
    if (sql_run(sql,
                "DELETE FROM pieces WHERE rowid IN"
                " (SELECT rowid FROM pieces WHERE image IN " UNUSED_IMAGES " LIMIT ?)",
                WITH(NUMBER(PIECES_PER_ROUND))) == PIECES_PER_ROUND)
        return true;
    sql_run(sql, "DELETE FROM images WHERE id IN " UNUSED_IMAGES, NULL);
    return false;
}

// The journal

// The entries that no line can replay.
typedef struct Unneeded {
    Spans outdated;  // on a line, but before its oldest checkpoint
    Spans abandoned; // on none
} Unneeded;

// A line's oldest checkpoint keeps its own last entry, to say at which generation that was made.
static Unneeded find_unneeded(Sql *sql) {
    Unneeded unneeded = {0};
    Spans needed = {0};
    Statement *row =
        sql_query(sql,
                  "WITH RECURSIVE bases(id, seq) AS ("
                  " SELECT id, seq FROM checked_checkpoints WHERE NOT parent"
                  " UNION ALL SELECT child.id, bases.seq FROM checked_checkpoints AS child, bases"
                  "  WHERE child.parent = bases.id AND child.id > bases.id)"
                  " SELECT lines.id, seq FROM checked_lines AS lines"
                  " LEFT JOIN bases ON bases.id = checkpoint",
                  NULL);
    while (sql_next(sql, row)) {
        Line line = lines_read(sql, column_number(row, 0));
        spans_add_all(&unneeded.outdated, &line.entries);
        spans_add_all(&line.entries, &line.retracted);
        spans_remove(&line.entries, 1, column_number(row, 1) - 1);
        spans_add_all(&needed, &line.entries);
        line_free(&line);
    }
    spans_remove_all(&unneeded.outdated, &needed);
    spans_add(&unneeded.abandoned, 1, LINE_END);
    spans_remove_all(&unneeded.abandoned, &needed);
    spans_remove_all(&unneeded.abandoned, &unneeded.outdated);
    spans_free(&needed);
    return unneeded;
}

static void forget_anyones_edit(Sql *sql, int64_t seq) {
    sql_run(sql,
            "REPLACE INTO forgotten SELECT 0, max(?, ifnull(max(last_seq), 0)), NULL"
            " FROM checked_forgotten WHERE player = 0",
            WITH(NUMBER(seq)));
}

// A revert must know whose edits it can no longer reach. Past a limit, the earliest of those
// players are merged into player 0, who stands for anyone.
static void limit_forgotten(Sql *sql) {
    int64_t seq = sql_number(sql,
                             "SELECT last_seq FROM forgotten WHERE player"
                             " AND (SELECT count(*) FROM forgotten) > ?1 + ?1 / 8"
                             " ORDER BY last_seq DESC LIMIT 1 OFFSET ?1",
                             WITH(NUMBER(MAX_STORED_PLAYERS)));
    if (seq == 0)
        return;
    sql_run(sql, "DELETE FROM forgotten WHERE last_seq <= ?", WITH(NUMBER(seq)));
    forget_anyones_edit(sql, seq);
}

static void note_forgotten(Sql *sql, NumberSpan span) {
    sql_run(sql,
            "REPLACE INTO forgotten SELECT player, max(seq), NULL FROM journal"
            " WHERE is_edit AND seq BETWEEN ? AND ? GROUP BY player HAVING max(seq) >"
            " ifnull((SELECT last_seq FROM forgotten WHERE player = journal.player), 0)",
            WITH(NUMBER(span.first), NUMBER(span.last)));
    if (checksums_has_damage(sql, "journal", span.first, span.last))
        forget_anyones_edit(sql, span.last);
}

// Takes the rows that it deletes from `*allowance`.
static void delete_entries(Sql *sql, const Spans *seqs, bool are_outdated, int64_t *allowance) {
    for (size_t i = 0; *allowance > 0 && i < seqs->count; i++) {
        NumberSpan span = seqs->items[i];
        span.last = sql_number(sql,
                               "SELECT max(seq) FROM (SELECT seq FROM journal"
                               " WHERE seq BETWEEN ? AND ? ORDER BY seq LIMIT ?)",
                               WITH(NUMBER(span.first), NUMBER(span.last), NUMBER(*allowance)));
        if (span.last == 0)
            continue;
        if (are_outdated)
            note_forgotten(sql, span);
        *allowance -= sql_run(sql, "DELETE FROM journal WHERE seq BETWEEN ? AND ?",
                              WITH(NUMBER(span.first), NUMBER(span.last)));
    }
}

// No seq is used twice, so the present line need not go round those whose entries are gone. This
// keeps it short, however many edits are retracted.
static void close_gaps(Store *store, Spans *gone) {
    Line present = lines_read(store_sql(store), PRESENT_LINE);
    spans_remove(gone, 1, line_game(&present));
    spans_remove_all(gone, &present.entries);
    if (present.checkpoint && gone->count) {
        spans_add_all(&present.entries, gone);
        spans_remove_all(&present.retracted, gone);
        store_put_line(store, PRESENT_LINE, &present);
    }
    line_free(&present);
}

static bool clear_journal(Store *store) {
    Sql *sql = store_sql(store);
    Unneeded unneeded = find_unneeded(sql);
    int64_t allowance = ROWS_PER_ROUND;
    delete_entries(sql, &unneeded.outdated, true, &allowance);
    if (allowance < ROWS_PER_ROUND)
        limit_forgotten(sql);
    delete_entries(sql, &unneeded.abandoned, false, &allowance);
    if (allowance > 0)
        close_gaps(store, &unneeded.abandoned);
    spans_free(&unneeded.outdated);
    spans_free(&unneeded.abandoned);
    return allowance == 0;
}

static bool clear_players(Sql *sql) {
    return sql_run(sql,
                   "DELETE FROM players WHERE id IN"
                   " (SELECT id FROM players ORDER BY last_seq DESC LIMIT ? OFFSET ?)",
                   WITH(NUMBER(ROWS_PER_ROUND), NUMBER(MAX_STORED_PLAYERS))) == ROWS_PER_ROUND;
}

bool garbage_clear(Store *store) {
    bool has_more = clear_images(store_sql(store));
    has_more |= clear_journal(store);
    has_more |= clear_players(store_sql(store));
    return has_more;
}
