// Sends a board's events, each with where the game stands and with the statistics.
#pragma once

#include "board/game.h"
#include "channel/channel.h"

typedef struct Events Events;

Events *events_create(Game *game, Channel *channel);
void events_destroy(Events *events);

// Takes over what the event points to.
void events_send(Events *events, Event event);
void events_send_status(Events *events);

void events_count_ticks(Events *events, int64_t ticks, int64_t tick_ns, int64_t late_ns);
void events_set_store_bytes(Events *events, size_t store_bytes);
// Sends an EVENT_STATS, if the sizes have changed since the last event.
void events_send_changed_stats(Events *events);
