// The players that the hub knows: those online, and the latest of those who have left.
#pragma once

#include "base/bucket.h"
#include "base/map.h"
#include "protocol/records.h"

#include <sys/queue.h>

enum {
    NO_SEAT = -1
};

typedef struct KnownPlayer {
    Player record;
    bool has_edited; // and so is in the store
    bool has_spoken; // and so may be wanted by an admin after leaving
    int connection_count;
    int seat;
    Bucket chat;
    TAILQ_ENTRY(KnownPlayer) link; // while offline
} KnownPlayer;

// Longest gone first.
typedef struct Departed {
    TAILQ_HEAD(, KnownPlayer) queue;
    size_t count;
    size_t limit;
} Departed;

typedef struct Players {
    Map by_id;
    Map by_key;
    int64_t last_id;
    size_t online_count;
    size_t online_by_color[COLOR_COUNT];
    // Apart, so that a stream of visitors cannot push out those who have edited.
    Departed editors, passers;
} Players;

void players_init(Players *players);
void players_free(Players *players);

// From the store. One that is known already is left as it is.
void players_restore(Players *players, const Player *record);

// NULL if unknown.
KnownPlayer *players_find(const Players *players, int64_t id);
KnownPlayer *players_find_by_key(const Players *players, const Digest *key);

// Someone new, online on one connection, with a made-up name and the least used colour.
KnownPlayer *players_add_guest(Players *players, Address address);
// One more connection, and one fewer. After the last the player may be forgotten at any time.
void players_join(Players *players, KnownPlayer *player, Address address);
void players_leave(Players *players, KnownPlayer *player);

// For players who are online.
void players_set_key(Players *players, KnownPlayer *player, const Digest *key);
void players_set_color(Players *players, KnownPlayer *player, int color);
