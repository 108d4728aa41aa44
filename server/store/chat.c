// The stored lines of recent chat.
#include "store/chat.h"

#include "base/memory.h"
#include "store/sql.h"

#include <stdlib.h>

void store_add_chat(Store *store, const ChatLine *line) {
    sql_run(store_sql(store), "INSERT INTO chat VALUES (?, ?, ?, ?, ?, ?, NULL)",
            WITH(NUMBER(line->line), NUMBER(line->player), TEXT(line->name), NUMBER(line->color),
                 NUMBER(line->time_ms), TEXT(line->text)));
}

void store_delete_chat(Store *store, int64_t line, int64_t player) {
    sql_run(store_sql(store), "DELETE FROM chat WHERE line = ? OR player = ?",
            WITH(NUMBER(line), NUMBER(player)));
}

void store_trim_chat(Store *store, int64_t kept) {
    sql_run(store_sql(store),
            "DELETE FROM chat WHERE line NOT IN (SELECT line FROM chat ORDER BY line DESC LIMIT ?)",
            WITH(NUMBER(kept)));
}

bool store_read_chat(Store *store, ChatLine **lines, size_t *count, Error *error) {
    Sql *sql = store_sql(store);
    Statement *row = sql_query(
        sql, "SELECT line, player, name, color, time_ms, text FROM checked_chat ORDER BY line",
        NULL);
    *lines = NULL;
    *count = 0;
    for (size_t capacity = 0; sql_next(sql, row);) {
        *lines = memory_reserve(*lines, &capacity, *count + 1, sizeof **lines);
        ChatLine *line = &(*lines)[(*count)++];
        line->line = column_number(row, 0);
        line->player = column_number(row, 1);
        column_copy_text(row, 2, line->name, sizeof line->name);
        line->color = (int)(column_number(row, 3) & (COLOR_COUNT - 1));
        line->time_ms = column_number(row, 4);
        column_copy_text(row, 5, line->text, sizeof line->text);
    }
    if (sql_finish(sql, error))
        return true;
    free(*lines);
    *lines = NULL;
    return false;
}
