// The players that a room knows: those online, and the latest of those who have left.
#pragma once

#include "base/bucket.h"
#include "channel/event.h"

typedef struct Players Players;

// Its record's id, key and colour change only through the functions below.
typedef struct KnownPlayer {
    Player record;
    bool has_edited; // and so is in the store
    bool has_spoken; // and so may be wanted by an admin after leaving
    Bucket chat;
    int connection_count;
    TAILQ_ENTRY(KnownPlayer) link; // while offline
} KnownPlayer;

Players *players_create(const Roster *roster);
void players_destroy(Players *players);

// NULL if unknown.
KnownPlayer *players_find(const Players *players, int64_t id);
KnownPlayer *players_find_by_key(const Players *players, const Digest *key);
// Whether the id is known, or may be that of an editor who has been forgotten.
bool players_may_have_edited(const Players *players, int64_t id);
int64_t players_last_id(const Players *players);
size_t players_online_count(const Players *players);

// Someone new, online on one connection, with a made-up name and the least used colour.
KnownPlayer *players_add_guest(Players *players, Address address);
// One more connection, and one fewer. After the last the player may be forgotten at any time.
void players_join(Players *players, KnownPlayer *player, Address address);
void players_leave(Players *players, KnownPlayer *player);

// For players who are online.
void players_set_key(Players *players, KnownPlayer *player, const Digest *key);
void players_set_color(Players *players, KnownPlayer *player, int color);
