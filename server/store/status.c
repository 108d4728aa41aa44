// The stored status: settings, locks and how far the game has got.
#include "store/status.h"

#include "store/sql.h"

#define RECT_VALUES(rect) NUMBER((rect).x), NUMBER((rect).y), NUMBER((rect).w), NUMBER((rect).h)

void store_put_status(Store *store, const Status *status, int64_t seq) {
    const BoardSettings *settings = &status->settings;
    char rule[RULE_TEXT_SIZE];
    rule_format(&status->rule, rule);
    sql_run(store_sql(store),
            "REPLACE INTO status VALUES (1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
            " ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
            WITH(NUMBER(seq), NUMBER(status->epoch), NUMBER(status->generation),
                 NUMBER(status->population), TEXT(rule), NUMBER(status->running),
                 TEXT(status->reason), NUMBER(status->interval_ms),
                 NUMBER(status->generations_per_tick), TEXT(role_name(status->guests)),
                 NUMBER(status->chat), NUMBER(status->reserved_player_id), TEXT(status->title),
                 NUMBER(status->listed), NUMBER(status->is_template), RECT_VALUES(status->home),
                 RECT_VALUES(status->arena), NUMBER(settings->budget_cells),
                 NUMBER(settings->budget_refill_ms), NUMBER(settings->protect_colors),
                 NUMBER(settings->max_edit_cells), NUMBER(settings->recent_chat),
                 TEXT(role_name(settings->timelapse_role)), NUMBER(settings->season_ms),
                 TEXT(settings->season_save), NUMBER(status->season.number),
                 NUMBER(status->season.started_ms), NUMBER(status->season.ends_ms)));
}

static void read_locks(Store *store, Status *status) {
    Sql *sql = store_sql(store);
    Statement *row =
        sql_query(sql, "SELECT id, x, y, w, h, wall FROM checked_locks ORDER BY id", NULL);
    status->lock_count = 0;
    while (status->lock_count < MAX_LOCKS && sql_next(sql, row))
        status->locks[status->lock_count++] =
            (Lock){column_number(row, 0), column_rect(row, 1), column_number(row, 5)};
}

static void read_settings(Store *store, Status *status) {
    Sql *sql = store_sql(store);
    Statement *row = sql_query(sql,
                               "SELECT home_x, home_y, home_w, home_h, arena_x, arena_y, arena_w,"
                               " arena_h, budget_cells, budget_refill_ms, protect_colors,"
                               " max_edit_cells, recent_chat, timelapse_role, season_ms,"
                               " season_save, season, season_started_ms, season_ends_ms"
                               " FROM checked_status",
                               NULL);
    if (!sql_next(sql, row))
        return;
    BoardSettings *settings = &status->settings;
    status->home = column_rect(row, 0);
    status->arena = column_rect(row, 4);
    settings->budget_cells = column_number(row, 8);
    settings->budget_refill_ms = column_number(row, 9);
    settings->protect_colors = column_number(row, 10);
    settings->max_edit_cells = column_number(row, 11);
    settings->recent_chat = column_number(row, 12);
    settings->timelapse_role = column_role(sql, row, 13);
    settings->season_ms = column_number(row, 14);
    column_copy_text(row, 15, settings->season_save, sizeof settings->season_save);
    status->season =
        (Season){column_number(row, 16), column_number(row, 17), column_number(row, 18)};
}

static bool is_between(int64_t value, int64_t low, int64_t high) {
    return value >= low && value <= high;
}

bool store_read_status(Store *store, Status *status, int64_t *seq, Error *error) {
    Sql *sql = store_sql(store);
    Statement *row = sql_query(sql,
                               "SELECT seq, epoch, generation, population, rule, running, reason,"
                               " interval_ms, generations_per_tick, guests, chat,"
                               " reserved_player_id, title, listed, template FROM checked_status",
                               NULL);
    *seq = 0;
    if (!sql_next(sql, row)) {
        if (sql_number(sql, "SELECT count(*) FROM checkpoints", NULL) > 0)
            sql_damaged(sql, "its status is missing");
        return sql_finish(sql, error);
    }
    *seq = column_number(row, 0);
    status->epoch = column_number(row, 1);
    status->generation = column_number(row, 2);
    status->population = column_number(row, 3);
    status->rule = column_rule(sql, row, 4);
    status->running = column_number(row, 5);
    column_copy_text(row, 6, status->reason, sizeof status->reason);
    status->interval_ms = column_number(row, 7);
    status->generations_per_tick = column_number(row, 8);
    status->guests = column_role(sql, row, 9);
    status->chat = column_number(row, 10);
    status->reserved_player_id = column_number(row, 11);
    column_copy_text(row, 12, status->title, sizeof status->title);
    status->listed = column_number(row, 13);
    status->is_template = column_number(row, 14);
    read_locks(store, status);
    read_settings(store, status);

    if (!is_between(*seq, 1, LARGEST_WHOLE_NUMBER) ||
        !is_between(status->generation, 0, LARGEST_WHOLE_NUMBER) ||
        !is_between(status->interval_ms, 0, INT32_MAX) ||
        !is_between(status->generations_per_tick, 1, MAX_GENERATIONS_PER_TICK))
        sql_damaged(sql, "its status makes no sense");
    return sql_finish(sql, error);
}

int64_t store_add_lock(Store *store, const Lock *lock) {
    return sql_insert(store_sql(store), "INSERT INTO locks VALUES (NULL, ?, ?, ?, ?, ?, NULL)",
                      WITH(RECT_VALUES(lock->area), NUMBER(lock->is_wall)));
}

void store_delete_lock(Store *store, int64_t id) {
    sql_run(store_sql(store), "DELETE FROM locks WHERE id = ?", WITH(NUMBER(id)));
}
