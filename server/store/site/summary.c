// Reading a store's status and card.
#include "store/site/summary.h"

#include "store/checksums.h"
#include "store/store.h"
#include "store/wal.h"

#include <unistd.h>

static void read_status(Sql *sql, Summary *summary) {
    Statement *row = sql_query(sql,
                               "SELECT seq, generation, population, running, guests, title, listed,"
                               " template FROM status",
                               NULL);
    if (checksums_has_damage(sql, "status", 1, 1) || !sql_next(sql, row)) {
        sql_damaged(sql, "its status is missing or fails its checksum");
        return;
    }
    Status *status = &summary->status;
    summary->seq = column_number(row, 0);
    status->generation = column_number(row, 1);
    status->population = number_max(column_number(row, 2), 0);
    status->running = column_number(row, 3);
    status->guests = column_role(sql, row, 4);
    column_copy_text(row, 5, status->title, sizeof status->title);
    status->listed = column_number(row, 6);
    status->is_template = column_number(row, 7);
}

bool summary_read(const char *folder, Summary *summary, Error *error) {
    // A commit that was lost may be the one that closed the board to guests.
    if (!wal_check(folder, error))
        return false;
    Buffer path = {0};
    buffer_printf(&path, "%s/" STORE_FILE_NAME "-wal", folder);
    bool has_wal = access(path.data, F_OK) == 0;
    buffer_truncate(&path, 0);
    buffer_printf(&path, "%s/" STORE_FILE_NAME, folder);

    Sql *sql = sql_create();
    sql_connect(sql, path.data, has_wal ? SQL_UNLOCKED : SQL_IMMUTABLE);
    checksums_define(sql);
    read_status(sql, summary);
    cards_read(sql, &summary->stored);
    bool ok = sql_finish(sql, error);
    sql_destroy(sql);
    buffer_free(&path);
    return ok;
}
