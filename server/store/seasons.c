// Storing seasons.
#include "store/seasons.h"

#include "base/memory.h"
#include "store/sql.h"

#include <endian.h>

#define SELECT_SEASONS                                                                             \
    "SELECT number, board, started_ms, ended_ms, generation, population, standings, image"         \
    " FROM checked_seasons"

void store_add_season(Store *store, const SeasonInfo *season, int64_t image) {
    Sql *sql = store_sql(store);
    uint64_t standings[COLOR_COUNT];
    for (int color = 0; color < COLOR_COUNT; color++)
        standings[color] = htole64((uint64_t)season->standings[color]);
    sql_run(sql, "INSERT INTO seasons VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)",
            WITH(NUMBER(season->number), TEXT(season->board), NUMBER(season->started_ms),
                 NUMBER(season->ended_ms), NUMBER(season->generation), NUMBER(season->population),
                 BYTES(standings, sizeof standings), NUMBER(image)));
    sql_run(sql, "DELETE FROM seasons WHERE number <= ?",
            WITH(NUMBER(season->number - MAX_LISTED_SEASONS)));
}

void store_file_season(Store *store, int64_t number) {
    sql_run(store_sql(store), "UPDATE seasons SET image = 0 WHERE number = ?",
            WITH(NUMBER(number)));
}

static SeasonInfo read_season(Sql *sql, Statement *row) {
    SeasonInfo season = {.number = column_number(row, 0),
                         .started_ms = column_number(row, 2),
                         .ended_ms = column_number(row, 3),
                         .generation = column_number(row, 4),
                         .population = column_number(row, 5)};
    column_copy_text(row, 1, season.board, sizeof season.board);
    uint64_t standings[COLOR_COUNT];
    if (!column_copy_bytes(row, 6, standings, sizeof standings) ||
        !board_name_is_valid(season.board))
        sql_damaged(sql, "one of its seasons makes no sense");
    for (int color = 0; color < COLOR_COUNT; color++)
        season.standings[color] = (int64_t)le64toh(standings[color]);
    return season;
}

bool store_read_seasons(Store *store, int64_t before, int64_t limit, SeasonInfo **seasons,
                        size_t *count, Error *error) {
    Sql *sql = store_sql(store);
    Statement *row = sql_query(sql, SELECT_SEASONS " WHERE number < ? ORDER BY number DESC LIMIT ?",
                               WITH(NUMBER(before), NUMBER(limit)));
    size_t capacity = 0;
    *seasons = memory_reserve(NULL, &capacity, 1, sizeof **seasons);
    *count = 0;
    while (sql_next(sql, row)) {
        *seasons = memory_reserve(*seasons, &capacity, *count + 1, sizeof **seasons);
        (*seasons)[(*count)++] = read_season(sql, row);
    }
    return sql_finish(sql, error);
}

bool store_find_unfiled_seasons(Store *store, UnfiledSeasons *unfiled, Error *error) {
    Sql *sql = store_sql(store);
    Statement *row = sql_query(sql, SELECT_SEASONS " WHERE image ORDER BY number DESC", NULL);
    *unfiled = (UnfiledSeasons){0};
    while (sql_next(sql, row))
        *unfiled =
            (UnfiledSeasons){unfiled->count + 1, read_season(sql, row), column_number(row, 7)};
    return sql_finish(sql, error);
}
