// The players that a room knows.
#include "room/players.h"

#include "base/map.h"
#include "base/memory.h"
#include "system/limits.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// Longest gone first.
typedef struct Departed {
    TAILQ_HEAD(, KnownPlayer) queue;
    size_t count;
    size_t limit;
} Departed;

struct Players {
    Map by_id;
    Map by_key;
    int64_t last_id;
    size_t online_count;
    size_t online_by_color[COLOR_COUNT];
    // Apart, so that a stream of visitors cannot push out those who have edited.
    Departed editors, visitors;
    bool has_forgotten_editors;
};

int64_t players_last_id(const Players *players) {
    return players->last_id;
}

size_t players_online_count(const Players *players) {
    return players->online_count;
}

bool players_may_have_edited(const Players *players, int64_t id) {
    return players_find(players, id) || (players->has_forgotten_editors && id <= players->last_id);
}

KnownPlayer *players_find(const Players *players, int64_t id) {
    return map_get(&players->by_id, &id);
}

KnownPlayer *players_find_by_key(const Players *players, const Digest *key) {
    return map_get(&players->by_key, key);
}

static KnownPlayer *add(Players *players, const Player *record) {
    KnownPlayer *player = memory_alloc(sizeof *player);
    player->record = *record;
    map_put(&players->by_id, &record->id, player);
    if (record->has_key)
        map_put(&players->by_key, &record->key, player);
    players->last_id = number_max(players->last_id, record->id);
    return player;
}

static void forget(Players *players, KnownPlayer *player) {
    map_remove(&players->by_id, &player->record.id);
    // The store may still have an older player of the same key.
    if (player->record.has_key && players_find_by_key(players, &player->record.key) == player)
        map_remove(&players->by_key, &player->record.key);
    free(player);
}

static Departed *departed_for(Players *players, const KnownPlayer *player) {
    return player->has_edited ? &players->editors : &players->visitors;
}

static void remove_departed(Departed *departed, KnownPlayer *player) {
    TAILQ_REMOVE(&departed->queue, player, link);
    departed->count--;
}

static void add_departed(Players *players, KnownPlayer *player) {
    Departed *departed = departed_for(players, player);
    if (departed->count == departed->limit) {
        KnownPlayer *oldest = TAILQ_FIRST(&departed->queue);
        remove_departed(departed, oldest);
        players->has_forgotten_editors |= oldest->has_edited;
        forget(players, oldest);
    }
    TAILQ_INSERT_TAIL(&departed->queue, player, link);
    departed->count++;
}

Players *players_create(const Roster *roster) {
    Players *players = memory_alloc(sizeof *players);
    *players = (Players){
        .by_id = map_make(sizeof(int64_t)),
        .by_key = map_make(sizeof(Digest)),
        .last_id = roster->last_player_id,
        .editors.limit = MAX_STORED_PLAYERS,
        .visitors.limit = MAX_REMEMBERED_VISITORS,
        .has_forgotten_editors = roster->player_count == MAX_STORED_PLAYERS,
    };
    TAILQ_INIT(&players->editors.queue);
    TAILQ_INIT(&players->visitors.queue);
    for (size_t i = 0; i < roster->player_count; i++) {
        KnownPlayer *player = add(players, &roster->players[i]);
        player->record.color &= COLOR_COUNT - 1;
        player->has_edited = true;
        add_departed(players, player);
    }

    // A store of format 1 kept no count of ids, so those of the banned count too.
    size_t ban_count;
    const Ban *bans = access_list_bans(roster->access, &ban_count);
    for (size_t i = 0; i < ban_count; i++)
        players->last_id = number_max(players->last_id, bans[i].player.id);
    return players;
}

void players_destroy(Players *players) {
    map_free(&players->by_key);
    map_free_with_values(&players->by_id);
    free(players);
}

static void come_online(Players *players, KnownPlayer *player) {
    players->online_count++;
    players->online_by_color[player->record.color]++;
}

// Among equals the choice turns with the id, so that one visitor after another differ too.
static int least_used_color(const Players *players, int64_t id) {
    int best = 0;
    for (int64_t turn = id - 1; turn < id - 1 + COLOR_COUNT - 1; turn++) {
        int color = 1 + (int)(turn % (COLOR_COUNT - 1));
        if (!best || players->online_by_color[color] < players->online_by_color[best])
            best = color;
    }
    return best;
}

KnownPlayer *players_add_guest(Players *players, Address address) {
    Player record = {.id = players->last_id + 1, .address = address};
    record.color = least_used_color(players, record.id);
    snprintf(record.name, sizeof record.name, "guest-%" PRId64, record.id);
    KnownPlayer *player = add(players, &record);
    player->connection_count = 1;
    come_online(players, player);
    return player;
}

void players_join(Players *players, KnownPlayer *player, Address address) {
    player->record.address = address;
    if (player->connection_count++ > 0)
        return;
    remove_departed(departed_for(players, player), player);
    come_online(players, player);
}

void players_leave(Players *players, KnownPlayer *player) {
    if (--player->connection_count > 0)
        return;
    players->online_count--;
    players->online_by_color[player->record.color]--;
    if (player->record.has_key || player->has_edited || player->has_spoken)
        add_departed(players, player);
    else
        forget(players, player);
}

void players_set_key(Players *players, KnownPlayer *player, const Digest *key) {
    player->record.has_key = true;
    player->record.key = *key;
    map_put(&players->by_key, key, player);
}

void players_set_color(Players *players, KnownPlayer *player, int color) {
    players->online_by_color[player->record.color]--;
    players->online_by_color[color]++;
    player->record.color = color;
}
