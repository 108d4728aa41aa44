// Keeping a store within its budget: what goes first.
//
// The budget covers the journal, the checkpoints and the automatic saves. Outside it, and never
// removed, are the present's newest checkpoint, the named saves, the PROTECTED_SAVES and the
// seasons that have yet to be filed.
#include "store/budget.h"

#include "store/checksums.h"
#include "store/garbage.h"
#include "store/saves.h"
#include "system/limits.h"

// The journal goes a stretch at a time, from one checkpoint to the next. This many fill the budget.
#define JOURNAL_STRETCHES 8
#define MIN_STRETCH_BYTES (4 * KIB)

// Generous sizes of what lies outside the budget: the tables when empty, with the scratch rows, and
// a player, ban, invite or season.
#define EMPTY_STORE_BYTES ((int64_t)(160 * KIB))
#define ROSTER_ROW_BYTES 256

// How much one transaction does, which is how long an edit may have to wait for it.
#define REMOVALS_PER_TIDY 8
#define PAGES_PER_TIDY 128
// Free pages are soon used again, so only those beyond this many bytes go back to the system.
#define MAX_FREE_BYTES (32 * MIB)

#define NEWEST_CHECKPOINT "(SELECT checkpoint FROM lines WHERE id = 0)"
#define IMAGES_OUTSIDE_BUDGET                                                                      \
    "(SELECT image FROM checkpoints WHERE id = " NEWEST_CHECKPOINT                                 \
    " UNION SELECT image FROM seasons"                                                             \
    " UNION SELECT image FROM saves WHERE NOT automatic OR id IN " PROTECTED_SAVES ")"
#define JOURNAL_OF_CHAIN "SELECT total(journal_bytes) FROM chain WHERE parent"
// Those that no line begins or ends with.
#define INNER_CHECKPOINTS                                                                          \
    "(SELECT * FROM checked_checkpoints"                                                           \
    " WHERE parent AND id NOT IN (SELECT checkpoint FROM lines))"

int64_t store_journal_allowance_bytes(const Store *store) {
    return number_max(store_max_history_bytes(store) / JOURNAL_STRETCHES, MIN_STRETCH_BYTES);
}

// By the sizes that were noted as things were written. It falls as soon as something is removed,
// but it counts only the present's journal, since there is no note of what lines share.
static int64_t noted_bytes(Sql *sql) {
    return sql_number(sql, WITH_CHAIN_FROM(NEWEST_CHECKPOINT) JOURNAL_OF_CHAIN, NULL) +
           sql_number(sql,
                      "SELECT total(bytes) FROM images WHERE id NOT IN " UNUSED_IMAGES
                      " AND id NOT IN " IMAGES_OUTSIDE_BUDGET,
                      NULL);
}

// By the pages in use, less the most that the things outside the budget can take. This also counts
// pages that are half empty, as between entries of mixed lengths, and any garbage.
static int64_t measured_bytes(Sql *sql) {
    int64_t outside = sql_number(
        sql,
        "SELECT 1.01 * total(bytes + piece_count * ?) + ? * ((SELECT count(*) FROM players)"
        " + (SELECT count(*) FROM bans) + (SELECT count(*) FROM invites)"
        " + (SELECT count(*) FROM seasons))"
        " FROM images WHERE id IN " IMAGES_OUTSIDE_BUDGET,
        WITH(NUMBER(PAGE_BYTES), NUMBER(ROSTER_ROW_BYTES)));
    return sql_file_bytes(sql) - sql_free_bytes(sql) - outside - EMPTY_STORE_BYTES;
}

static int64_t room_bytes(const Store *store) {
    return number_max(store_max_history_bytes(store) - store_journal_allowance_bytes(store), 0);
}

// Removes the checkpoint whose loss leaves the shortest replay for its age, so that they thin out
// towards the past. One that ends a full stretch of journal stays, if it is small beside that:
// without it, more history would later have to go at once than its removal could save.
static bool thin_checkpoints(Sql *sql, int64_t max_stretch_bytes) {
    int64_t id = sql_number(
        sql,
        "SELECT this.id FROM " INNER_CHECKPOINTS " AS this"
        " JOIN checkpoints AS next ON next.parent = this.id JOIN images ON images.id = this.image"
        " GROUP BY this.id HAVING this.journal_bytes + max(next.journal_bytes) <= max(?, 4 * bytes)"
        " ORDER BY (this.replay_ns + max(next.replay_ns))"
        "  / (1.0 + (SELECT max(time_ms) FROM checkpoints) - this.time_ms), this.id LIMIT 1",
        WITH(NUMBER(max_stretch_bytes)));
    return id && sql_run(sql,
                         "UPDATE checkpoints AS next SET (parent, replay_ns, journal_bytes) ="
                         " (SELECT parent, next.replay_ns + replay_ns,"
                         "  next.journal_bytes + journal_bytes FROM checkpoints WHERE id = ?1)"
                         " WHERE parent = ?1",
                         WITH(NUMBER(id)));
}

// Removes the oldest thing: a save, or the first stretch of a line.
static bool remove_oldest(Sql *sql) {
    int64_t save = saves_find_oldest(sql);
    int64_t stretch_end =
        sql_number(sql,
                   "SELECT id FROM checked_checkpoints"
                   " WHERE parent IN (SELECT id FROM checkpoints WHERE NOT parent)"
                   " ORDER BY time_ms, id LIMIT 1",
                   NULL);
    if (sql_number(sql,
                   "SELECT ifnull(time_ms < (SELECT time_ms FROM checkpoints WHERE id = ?), TRUE)"
                   " FROM saves WHERE id = ?",
                   WITH(NUMBER(stretch_end), NUMBER(save))))
        return saves_remove(sql, save);
    return sql_run(sql, "UPDATE checkpoints SET parent = 0 WHERE id = ?",
                   WITH(NUMBER(stretch_end)));
}

static bool remove_one(Store *store) {
    Sql *sql = store_sql(store);
    return thin_checkpoints(sql, store_journal_allowance_bytes(store)) ||
           saves_remove(sql, saves_find_expendable(sql)) || remove_oldest(sql);
}

static bool remove_one_if_noted_over(Store *store) {
    Sql *sql = store_sql(store);
    garbage_clear_checkpoints(store);
    if (sql_number(sql, "SELECT count(*) FROM " INNER_CHECKPOINTS, NULL) > MAX_CHECKPOINTS)
        return thin_checkpoints(sql, store_journal_allowance_bytes(store)) ||
               thin_checkpoints(sql, INT64_MAX);
    return noted_bytes(sql) > room_bytes(store) && remove_one(store);
}

// These two return whether they have more to do.

static bool fit_budget(Store *store) {
    int removals = 0;
    while (removals < REMOVALS_PER_TIDY && remove_one_if_noted_over(store))
        removals++;
    return garbage_clear(store) || removals == REMOVALS_PER_TIDY ||
           (measured_bytes(store_sql(store)) > room_bytes(store) && remove_one(store));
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
    more |= shrink_file(store);
    more |= !store_is_short_of_space(store) && checksums_upgrade(store_sql(store));
    *finished = !more;
    return store_commit(store, error);
}
