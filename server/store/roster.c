// Stored players, bans and invites.
#include "store/roster.h"

#include "store/sql.h"
#include "system/limits.h"

// The five columns that `players` and `bans` both begin with.
#define PLAYER_VALUES(player)                                                                      \
    NUMBER((player)->id), TEXT((player)->name), NUMBER((player)->color),                           \
        BYTES(&(player)->key, (player)->has_key ? sizeof(Digest) : 0),                             \
        BYTES(&(player)->address, sizeof(Address))

static Player read_player(Statement *row) {
    Player player = {.id = column_number(row, 0)};
    column_copy_text(row, 1, player.name, sizeof player.name);
    player.color = (int)(column_number(row, 2) & (COLOR_COUNT - 1));
    player.has_key = column_copy_bytes(row, 3, &player.key, sizeof player.key);
    column_copy_bytes(row, 4, &player.address, sizeof player.address);
    return player;
}

void store_put_player(Store *store, const Player *player, int64_t seq) {
    sql_run(store_sql(store), "REPLACE INTO players VALUES (?, ?, ?, ?, ?, ?, ?, NULL)",
            WITH(PLAYER_VALUES(player), NUMBER(seq), NUMBER(player->is_admin)));
}

bool store_player_is_stale(Store *store, const Player *player) {
    Sql *sql = store_sql(store);
    bool stale = sql_number(sql,
                            "SELECT 1 FROM players"
                            " WHERE id = ? AND (name, color, key, address) != (?, ?, ?, ?)",
                            WITH(PLAYER_VALUES(player)));
    // Within a transaction, a failure is left for its commit to report.
    Error ignored;
    if (!store_is_writing(store))
        sql_finish(sql, &ignored);
    return stale;
}

void store_update_player(Store *store, const Player *player) {
    sql_run(store_sql(store),
            "UPDATE players SET name = ?2, color = ?3, key = ?4, address = ?5 WHERE id = ?1",
            WITH(PLAYER_VALUES(player)));
}

bool store_read_players(Store *store, void (*visit)(void *context, const Player *player),
                        void *context, Error *error) {
    Sql *sql = store_sql(store);
    Statement *row =
        sql_query(sql,
                  "SELECT id, name, color, key, address, admin FROM checked_players"
                  " ORDER BY last_seq LIMIT -1 OFFSET (SELECT max(count(*) - ?, 0) FROM players)",
                  WITH(NUMBER(MAX_STORED_PLAYERS)));
    while (sql_next(sql, row)) {
        Player player = read_player(row);
        player.is_admin = column_number(row, 5);
        visit(context, &player);
    }
    return sql_finish(sql, error);
}

// Returns their colour.
static int read_name(Sql *sql, int64_t id, char name[NAME_SIZE]) {
    Statement *row =
        sql_query(sql, "SELECT name, color FROM checked_players WHERE id = ?", WITH(NUMBER(id)));
    if (!sql_next(sql, row))
        return 0;
    column_copy_text(row, 0, name, NAME_SIZE);
    return (int)(column_number(row, 1) & (COLOR_COUNT - 1));
}

bool store_name_edits(Store *store, EditInfo *edits, size_t count, Error *error) {
    for (size_t i = 0; i < count; i++)
        edits[i].color = read_name(store_sql(store), edits[i].player, edits[i].name);
    return sql_finish(store_sql(store), error);
}

bool store_name_editors(Store *store, EditorInfo *editors, size_t count, Error *error) {
    for (size_t i = 0; i < count; i++)
        read_name(store_sql(store), editors[i].player, editors[i].name);
    return sql_finish(store_sql(store), error);
}

void store_put_ban(Store *store, const Ban *ban) {
    sql_run(store_sql(store), "REPLACE INTO bans VALUES (?, ?, ?, ?, ?, ?, ?, NULL)",
            WITH(PLAYER_VALUES(&ban->player), NUMBER(ban->by_address), NUMBER(ban->time_ms)));
}

void store_delete_ban(Store *store, int64_t player) {
    sql_run(store_sql(store), "DELETE FROM bans WHERE player = ?", WITH(NUMBER(player)));
}

bool store_read_bans(Store *store, void (*visit)(void *context, const Ban *ban), void *context,
                     Error *error) {
    Sql *sql = store_sql(store);
    Statement *row = sql_query(sql,
                               "SELECT player, name, color, key, address, by_address, time_ms"
                               " FROM checked_bans ORDER BY time_ms, player",
                               NULL);
    while (sql_next(sql, row))
        visit(context, &(Ban){read_player(row), column_number(row, 5), column_number(row, 6)});
    return sql_finish(sql, error);
}

int64_t store_add_invite(Store *store, const Invite *invite) {
    return sql_insert(store_sql(store), "INSERT INTO invites VALUES (NULL, ?, ?, ?, ?, ?, ?, NULL)",
                      WITH(TEXT(role_name(invite->role)), TEXT(invite->label),
                           BYTES(&invite->token, sizeof invite->token), NUMBER(invite->time_ms),
                           NUMBER(invite->suspended), NUMBER(invite->is_moderator)));
}

void store_delete_invite(Store *store, int64_t id) {
    sql_run(store_sql(store), "DELETE FROM invites WHERE id = ?", WITH(NUMBER(id)));
}

bool store_confirm_invite(Store *store, int64_t id) {
    return sql_run(store_sql(store), "UPDATE invites SET suspended = FALSE WHERE id = ?",
                   WITH(NUMBER(id)));
}

bool store_read_invites(Store *store, void (*visit)(void *context, const Invite *invite),
                        void *context, Error *error) {
    Sql *sql = store_sql(store);
    Statement *row = sql_query(
        sql,
        "SELECT id, role, label, token, time_ms, suspended, moderator FROM checked_invites"
        " ORDER BY id",
        NULL);
    while (sql_next(sql, row)) {
        Invite invite = {.id = column_number(row, 0), .role = column_role(sql, row, 1)};
        column_copy_text(row, 2, invite.label, sizeof invite.label);
        column_copy_bytes(row, 3, &invite.token, sizeof invite.token);
        invite.time_ms = column_number(row, 4);
        invite.suspended = column_number(row, 5);
        invite.is_moderator = column_number(row, 6);
        visit(context, &invite);
    }
    return sql_finish(sql, error);
}
