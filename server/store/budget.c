// Keeping a store within its budget: what goes first, and clearing away what has gone.
//
// The budget covers the journal, the checkpoints and the automatic saves. Outside it, and never
// removed, are the newest checkpoint, the newest automatic save and the named saves.
#include "store/budget.h"

#include "store/checksums.h"
#include "store/images.h"
#include "system/limits.h"

// The journal goes a stretch at a time, from one checkpoint to the next. This many fill the budget.
#define JOURNAL_STRETCHES 8
#define MIN_STRETCH_BYTES (4 * KIB)

// Generous sizes of what lies outside the budget: the tables when empty, with the scratch rows, and
// a player, ban or invite.
#define EMPTY_STORE_BYTES ((int64_t)(160 * KIB))
#define ROSTER_ROW_BYTES 256

// How much one transaction clears away, which is how long an edit may have to wait for it.
#define REMOVALS_PER_TIDY 8
#define PIECES_PER_TIDY 16
#define ENTRIES_PER_TIDY 4096
#define PAGES_PER_TIDY 128
// Free pages are soon used again, so only those beyond this many bytes go back to the system.
#define MAX_FREE_BYTES (32 * MIB)

int64_t store_journal_allowance_bytes(const Store *store) {
    return number_max(store_max_history_bytes(store) / JOURNAL_STRETCHES, MIN_STRETCH_BYTES);
}

#define UNUSED_IMAGES                                                                              \
    "(SELECT id FROM checked_images EXCEPT SELECT image FROM checked_checkpoints"                  \
    " EXCEPT SELECT image FROM checked_saves)"

#define IMAGES_OUTSIDE_BUDGET                                                                      \
    "(SELECT image FROM checkpoints WHERE id = (SELECT max(id) FROM checkpoints)"                  \
    " UNION SELECT image FROM saves"                                                               \
    "  WHERE NOT automatic OR id = (SELECT max(id) FROM saves WHERE automatic))"

// By the sizes that were noted as things were written. It falls as soon as something is removed.
static int64_t noted_bytes(Sql *sql) {
    return sql_number(sql,
                      "SELECT (SELECT total(journal_bytes) FROM checkpoints"
                      "        WHERE id > (SELECT min(id) FROM checkpoints)) + total(bytes)"
                      " FROM images WHERE id NOT IN " UNUSED_IMAGES
                      " AND id NOT IN " IMAGES_OUTSIDE_BUDGET,
                      NULL);
}

// By the pages in use, less the most that the things outside the budget can take. This also counts
// pages that are half empty, as after a revert or between entries of mixed lengths. It is 0 until
// all that was removed has been cleared away.
static int64_t measured_bytes(Sql *sql) {
    if (sql_number(sql,
                   "SELECT EXISTS " UNUSED_IMAGES " OR (SELECT min(seq) FROM journal) <"
                   " (SELECT seq FROM checkpoints ORDER BY id LIMIT 1)",
                   NULL))
        return 0;
    int64_t outside = sql_number(
        sql,
        "SELECT 1.01 * total(bytes + piece_count * ?) + ? * ((SELECT count(*) FROM players)"
        " + (SELECT count(*) FROM bans) + (SELECT count(*) FROM invites))"
        " FROM images WHERE id IN " IMAGES_OUTSIDE_BUDGET,
        WITH(NUMBER(PAGE_BYTES), NUMBER(ROSTER_ROW_BYTES)));
    return sql_file_bytes(sql) - sql_free_bytes(sql) - outside - EMPTY_STORE_BYTES;
}

static bool is_over_budget(Store *store) {
    int64_t room =
        number_max(store_max_history_bytes(store) - store_journal_allowance_bytes(store), 0);
    return noted_bytes(store_sql(store)) > room || measured_bytes(store_sql(store)) > room;
}

// Removes the checkpoint whose loss leaves the shortest replay for its age, so that they thin out
// towards the past. One that ends a full stretch of journal stays, if it is small beside that:
// without it, more history would later have to go at once than its removal could save.
static bool thin_checkpoints(Store *store, int64_t max_stretch_bytes) {
    Sql *sql = store_sql(store);
    int64_t id = sql_number(
        sql,
        "SELECT id FROM ("
        " SELECT checkpoints.id, bytes, lag(checkpoints.id) OVER line AS earlier,"
        "  journal_bytes + lead(journal_bytes) OVER line AS stretch,"
        "  replay_ns + lead(replay_ns) OVER line AS gap,"
        "  total(replay_ns) OVER (ORDER BY checkpoints.id DESC) AS age"
        " FROM checkpoints JOIN images ON images.id = image"
        " WINDOW line AS (ORDER BY checkpoints.id))"
        " WHERE earlier AND stretch <= max(?, 4 * bytes) ORDER BY gap / (age + 1), id LIMIT 1",
        WITH(NUMBER(max_stretch_bytes)));
    if (id == 0)
        return false;
    sql_run(sql,
            "UPDATE checkpoints AS next SET (replay_ns, journal_bytes) ="
            " (SELECT next.replay_ns + replay_ns, next.journal_bytes + journal_bytes"
            "  FROM checkpoints WHERE id = ?1)"
            " WHERE id = (SELECT min(id) FROM checkpoints WHERE id > ?1)",
            WITH(NUMBER(id)));
    return sql_run(sql, "DELETE FROM checkpoints WHERE id = ?", WITH(NUMBER(id)));
}

static bool remove_expendable_save(Store *store) {
    return sql_run(store_sql(store),
                   "DELETE FROM saves WHERE id = (SELECT min(id) FROM saves WHERE automatic = ?)"
                   " AND id < (SELECT max(id) FROM saves WHERE automatic)",
                   WITH(NUMBER(SAVE_EXPENDABLE)));
}

// Removes the oldest automatic save or the oldest stretch of the game, whichever is older.
static bool remove_oldest(Store *store) {
    Sql *sql = store_sql(store);
    return sql_run(sql,
                   "DELETE FROM saves WHERE id = (SELECT min(id) FROM saves WHERE automatic)"
                   " AND id < (SELECT max(id) FROM saves WHERE automatic)"
                   " AND ifnull(time_ms <="
                   "  (SELECT time_ms FROM checkpoints ORDER BY id LIMIT 1 OFFSET 1), TRUE)",
                   NULL) ||
           sql_run(sql,
                   "DELETE FROM checkpoints WHERE id = (SELECT min(id) FROM checkpoints)"
                   " AND id < (SELECT max(id) FROM checkpoints)",
                   NULL);
}

static bool remove_one(Store *store) {
    if (sql_number(store_sql(store), "SELECT count(*) FROM checkpoints", NULL) > MAX_CHECKPOINTS)
        return thin_checkpoints(store, store_journal_allowance_bytes(store)) ||
               thin_checkpoints(store, INT64_MAX);
    return is_over_budget(store) &&
           (thin_checkpoints(store, store_journal_allowance_bytes(store)) ||
            remove_expendable_save(store) || remove_oldest(store));
}

// Each of the following returns whether it has more to do.

static bool fit_budget(Store *store) {
    for (int i = 0; i < REMOVALS_PER_TIDY; i++)
        if (!remove_one(store))
            return false;
    return true;
}

static bool clear_images(Store *store) {
    Sql *sql = store_sql(store);
    if (sql_run(sql,
                "DELETE FROM pieces WHERE rowid IN"
                " (SELECT rowid FROM pieces WHERE image IN " UNUSED_IMAGES " LIMIT ?)",
                WITH(NUMBER(PIECES_PER_TIDY))) == PIECES_PER_TIDY)
        return true;
    sql_run(sql, "DELETE FROM images WHERE id IN " UNUSED_IMAGES, NULL);
    return false;
}

// A revert must know whose edits it can no longer reach. Past a limit, the earliest of those
// players are merged into player 0, who stands for anyone.
static void limit_forgotten(Store *store) {
    Sql *sql = store_sql(store);
    int64_t seq = sql_number(sql,
                             "SELECT last_seq FROM forgotten WHERE player"
                             " AND (SELECT count(*) FROM forgotten) > ?1 + ?1 / 8"
                             " ORDER BY last_seq DESC LIMIT 1 OFFSET ?1",
                             WITH(NUMBER(MAX_STORED_PLAYERS)));
    if (seq == 0)
        return;
    sql_run(sql, "DELETE FROM forgotten WHERE last_seq <= ?", WITH(NUMBER(seq)));
    sql_run(sql, "REPLACE INTO forgotten VALUES (0, ?, NULL)", WITH(NUMBER(seq)));
}

// The oldest checkpoint's own last entry stays, to say at which generation it was made.
static bool clear_journal(Store *store) {
    Sql *sql = store_sql(store);
    int64_t base_seq =
        sql_number(sql, "SELECT seq FROM checked_checkpoints ORDER BY id LIMIT 1", NULL);
    int64_t first_seq = sql_number(sql, "SELECT min(seq) FROM journal", NULL);
    if (first_seq >= base_seq)
        return false;
    int64_t end_seq = number_min(first_seq + ENTRIES_PER_TIDY, base_seq);
    sql_run(sql,
            "REPLACE INTO forgotten"
            " SELECT player, max(seq), NULL FROM journal"
            " WHERE is_edit AND seq < ? GROUP BY player",
            WITH(NUMBER(end_seq)));
    // A damaged entry may have been anyone's edit.
    if (checksums_has_damage(sql, "journal", end_seq))
        sql_run(sql, "REPLACE INTO forgotten VALUES (0, ?, NULL)", WITH(NUMBER(end_seq - 1)));
    limit_forgotten(store);
    return sql_run(sql, "DELETE FROM journal WHERE seq < ?", WITH(NUMBER(end_seq))) &&
           end_seq < base_seq;
}

static bool clear_players(Store *store) {
    return sql_run(store_sql(store),
                   "DELETE FROM players WHERE id IN"
                   " (SELECT id FROM players ORDER BY last_seq DESC LIMIT ? OFFSET ?)",
                   WITH(NUMBER(ENTRIES_PER_TIDY), NUMBER(MAX_STORED_PLAYERS))) == ENTRIES_PER_TIDY;
}

static bool shrink_file(Store *store) {
    Sql *sql = store_sql(store);
    int64_t before = sql_free_bytes(sql);
    int64_t kept = number_min(store_journal_allowance_bytes(store), MAX_FREE_BYTES);
    if (before <= (store_is_short_of_space(store) ? 0 : kept))
        return false;
    sql_format(sql, "PRAGMA incremental_vacuum(%d)", PAGES_PER_TIDY);
    return sql_free_bytes(sql) < before;
}

bool store_tidy(Store *store, bool *finished, Error *error) {
    store_begin_freeing(store);
    bool more = fit_budget(store);
    more |= clear_images(store);
    more |= clear_journal(store);
    more |= clear_players(store);
    more |= shrink_file(store);
    more |= !store_is_short_of_space(store) && checksums_upgrade(store_sql(store));
    *finished = !more;
    return store_commit(store, error);
}
