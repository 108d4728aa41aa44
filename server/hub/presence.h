// Presence: who is here, where they point and where they look.
//
// A fixed number of seats keeps its cost per viewer the same in any crowd. Each part of a seat has
// the version at which it last changed, so a viewer remembers one number and is sent only news.
#pragma once

#include "hub/players.h"
#include "protocol/frame_text.h"
#include "system/limits.h"

typedef struct Seat {
    KnownPlayer *player; // NULL if it is free
    int64_t active_ns;
    int64_t versions[SEAT_PART_COUNT];
    Buffer texts[SEAT_PART_COUNT];
} Seat;

// Starts as {0}.
typedef struct Presence {
    int64_t version;
    size_t online;
    int64_t online_version;
    int64_t seats_version; // the newest of any seat
    Seat seats[SEAT_COUNT];

    // Viewers are told in batches. Most want just the last batch, so that is written once.
    int64_t announced, announced_before; // versions
    int64_t announced_ns;
    Buffer announcement;
} Presence;

void presence_free(Presence *presence);

void presence_set_online(Presence *presence, size_t online);

// Seats the player if a seat is free or, when they are `active`, someone's is idle.
void presence_enter(Presence *presence, KnownPlayer *player, Role role, bool active,
                    int64_t now_ns);
void presence_leave(Presence *presence, KnownPlayer *player);

// These do nothing for a player without a seat.
void presence_set_player(Presence *presence, const KnownPlayer *player, Role role);
void presence_set_cursor(Presence *presence, const KnownPlayer *player, Cursor cursor);
void presence_set_view(Presence *presence, const KnownPlayer *player, Rect view);

// Makes the news so far due to every viewer.
void presence_announce(Presence *presence, int64_t now_ns);
// The least time between two announcements. `max_bandwidth` is 0 if there is no limit.
int64_t presence_interval_ns(const Presence *presence, size_t client_count, size_t max_bandwidth);

// Appends the fields of a frame that bring a viewer from that version at least to the announced
// one, and returns which. From 0 is afresh.
int64_t presence_write(const Presence *presence, int64_t since_version, Buffer *out);
