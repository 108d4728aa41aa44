// Presence: who is here, where they point and where they look.
//
// A fixed number of seats keeps its cost per viewer the same in any crowd. Each part of a seat has
// the version at which it last changed, so a viewer remembers one number and is sent only news.
#pragma once

#include "protocol/frame_text.h"

typedef struct Presence Presence;

Presence *presence_create(void);
void presence_destroy(Presence *presence);

void presence_set_online(Presence *presence, size_t online);

// Seats the player if a seat is free or, when they are `active`, someone's is idle.
void presence_enter(Presence *presence, const Player *player, Role role, bool active,
                    int64_t now_ns);

// These do nothing for a player without a seat.
void presence_leave(Presence *presence, int64_t player);
void presence_set_player(Presence *presence, const Player *player, Role role);
void presence_set_cursor(Presence *presence, int64_t player, Cursor cursor);
void presence_set_view(Presence *presence, int64_t player, Rect view);

// For a relay, which keeps a copy.

// One part of a seat, as it is written in frames.
typedef struct SeatNews {
    int seat;
    SeatPart part;
    int64_t player; // 0 if the seat is free
    const char *text;
    size_t length;
} SeatNews;

// Visits the parts that have changed after that version, and returns the present one.
int64_t presence_visit_news(const Presence *presence, int64_t since_version,
                            void (*visit)(void *context, const SeatNews *news), void *context);
void presence_take_news(Presence *presence, const SeatNews *news);
size_t presence_online(const Presence *presence);
// Whether the player has a seat, or one is free.
bool presence_has_seat_for(const Presence *presence, int64_t player);

// Viewers are told in batches. This is when the next is due, or NEVER_NS if there is no news.
// `max_bandwidth` is 0 if there is no limit.
int64_t presence_due_ns(const Presence *presence, size_t client_count, size_t max_bandwidth);
// Makes the news so far due to every viewer.
void presence_announce(Presence *presence, int64_t now_ns);
// The version of the last announcement.
int64_t presence_announced(const Presence *presence);

// Appends the fields of a frame that bring a viewer from that version at least to the announced
// one, and returns which. From 0 is afresh.
int64_t presence_write(const Presence *presence, int64_t since_version, Buffer *out);
