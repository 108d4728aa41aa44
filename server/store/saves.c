// Storing saves.
#include "store/saves.h"

#include "base/memory.h"
#include "base/text.h"
#include "store/sql.h"
#include "system/limits.h"

#include <sqlite3.h>
#include <stdio.h>
#include <string.h>

// Of a replaced save's name, which leaves room for an ending.
#define KEPT_NAME_CHARACTERS 48

#define SELECT_SAVES                                                                               \
    "SELECT saves.id, automatic, image, game, name, generation, population, rule, time_ms, kind,"  \
    " player, player_name, dropped, reversible, saves.id IN (SELECT id FROM lines)"                \
    " FROM checked_saves AS saves JOIN checked_images AS images ON images.id = image"

static Save read_save(Statement *row) {
    Save save = {.id = column_number(row, 0),
                 .class = (SaveClass)column_number(row, 1),
                 .image = column_number(row, 2),
                 .game = column_number(row, 3)};
    SaveInfo *info = &save.info;
    info->automatic = save.class != SAVE_NAMED;
    column_copy_text(row, 4, info->name, sizeof info->name);
    info->generation = column_number(row, 5);
    info->population = column_number(row, 6);
    column_copy_text(row, 7, info->rule, sizeof info->rule);
    info->time_ms = column_number(row, 8);
    column_copy_text(row, 9, info->kind, sizeof info->kind);
    info->player = column_number(row, 10);
    column_copy_text(row, 11, info->player_name, sizeof info->player_name);
    info->dropped = column_number(row, 12);
    info->is_reversible = column_number(row, 13);
    info->has_history = column_number(row, 14);
    return save;
}

static Save find_save(Sql *sql, const char *name) {
    Statement *row = sql_query(sql, SELECT_SAVES " WHERE name = ?", WITH(TEXT(name)));
    Save save = sql_next(sql, row) ? read_save(row) : (Save){0};
    sqlite3_reset(row);
    return save;
}

#define SELECT_REMOVABLE                                                                           \
    "SELECT id FROM checked_saves WHERE automatic AND id NOT IN " PROTECTED_SAVES

// Without the +, SQLite would put the constant for the column in the view's checksum too.
int64_t saves_find_expendable(Sql *sql) {
    return sql_number(sql, SELECT_REMOVABLE " AND +automatic = ? ORDER BY dropped, id LIMIT 1",
                      WITH(NUMBER(SAVE_EXPENDABLE)));
}

int64_t saves_find_oldest(Sql *sql) {
    return sql_number(sql, SELECT_REMOVABLE " ORDER BY id LIMIT 1", NULL);
}

// No number of branches pushes out a game.
static void make_way(Sql *sql) {
    if (!saves_remove(sql, saves_find_expendable(sql)))
        saves_remove(sql, sql_number(sql, SELECT_REMOVABLE " ORDER BY automatic = ?, id LIMIT 1",
                                     WITH(NUMBER(SAVE_GAME))));
}

bool saves_remove(Sql *sql, int64_t id) {
    return id != PRESENT_LINE &&
           sql_run(sql, "DELETE FROM lines WHERE id = ?", WITH(NUMBER(id))) +
               sql_run(sql, "DELETE FROM saves WHERE id = ?", WITH(NUMBER(id)));
}

void store_add_save(Store *store, Save *save) {
    Sql *sql = store_sql(store);
    SaveInfo *info = &save->info;
    size_t length = strlen(info->name);
    for (int copy = 2; save->class != SAVE_NAMED && find_save(sql, info->name).id; copy++)
        snprintf(info->name + length, sizeof info->name - length, "-%d", copy);
    save->id = sql_insert(
        sql, "INSERT INTO saves VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
        WITH(TEXT(info->name), NUMBER(save->class), NUMBER(save->image), NUMBER(info->time_ms),
             TEXT(info->kind), NUMBER(info->player), TEXT(info->player_name), NUMBER(info->dropped),
             NUMBER(save->game), NUMBER(info->is_reversible)));
    if (sql_number(sql, "SELECT count(*) FROM saves WHERE automatic", NULL) > MAX_AUTOMATIC_SAVES)
        make_way(sql);
}

bool store_delete_save(Store *store, const char *name) {
    Sql *sql = store_sql(store);
    return saves_remove(sql,
                        sql_number(sql, "SELECT id FROM saves WHERE name = ?", WITH(TEXT(name))));
}

// It is added anew, since the budget goes by age.
bool store_set_save_aside(Store *store, const char *name, int64_t time_ms, Save *kept) {
    Sql *sql = store_sql(store);
    *kept = find_save(sql, name);
    if (!kept->id)
        return false;
    Line line = lines_read(sql, kept->id);
    saves_remove(sql, kept->id);
    snprintf(kept->info.name, sizeof kept->info.name, "%.*s-replaced",
             (int)text_prefix_bytes(name, KEPT_NAME_CHARACTERS), name);
    kept->class = SAVE_GAME;
    kept->info.time_ms = time_ms;
    store_add_save(store, kept);
    if (line.checkpoint)
        store_put_line(store, kept->id, &line);
    line_free(&line);
    return true;
}

void store_drop_lines_of_game(Store *store, int64_t game) {
    sql_run(store_sql(store), "DELETE FROM lines WHERE id IN (SELECT id FROM saves WHERE game = ?)",
            WITH(NUMBER(game)));
}

void store_drop_saves_of_seasons(Store *store) {
    Sql *sql = store_sql(store);
    // The save that marks a game as a season goes last.
    while (
        saves_remove(sql, sql_number(sql,
                                     "SELECT id FROM saves WHERE automatic AND kind != 'save' AND"
                                     " game IN (SELECT game FROM saves WHERE kind = 'end_season')"
                                     " ORDER BY kind = 'end_season' LIMIT 1",
                                     NULL)))
        continue;
}

void store_end_reversibility(Store *store) {
    sql_run(store_sql(store), "UPDATE saves SET reversible = FALSE WHERE reversible", NULL);
}

bool store_find_save(Store *store, const char *name, Save *save, Error *error) {
    *save = find_save(store_sql(store), name);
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
    Line present = lines_read(sql, PRESENT_LINE);
    Statement *row = sql_query(sql, SELECT_SAVES " ORDER BY saves.id DESC", NULL);
    size_t capacity = 0;
    *saves = memory_reserve(NULL, &capacity, 1, sizeof **saves);
    *count = 0;
    while (sql_next(sql, row)) {
        Save save = read_save(row);
        save.info.is_same_game = save.game == line_game(&present);
        *saves = memory_reserve(*saves, &capacity, *count + 1, sizeof **saves);
        (*saves)[(*count)++] = save.info;
    }
    line_free(&present);
    return sql_finish(sql, error);
}
