// Sending events.
#include "board/events.h"

#include "base/memory.h"

#include <stdlib.h>

struct Events {
    Game *game;
    Channel *channel;
    BoardStats stats, sent;
};

Events *events_create(Game *game, Channel *channel) {
    Events *events = memory_alloc(sizeof *events);
    *events = (Events){.game = game, .channel = channel};
    return events;
}

void events_destroy(Events *events) {
    free(events);
}

static void measure_world(Events *events) {
    const World *world = game_world(events->game);
    if (world)
        events->stats.world_bytes = world_memory_bytes(world);
}

void events_send(Events *events, Event event) {
    measure_world(events);
    event.generation = game_counted_generation(events->game);
    event.population = game_status(events->game)->population;
    event.seq = game_seq(events->game);
    event.stats = events->sent = events->stats;
    events->stats.max_late_ns = 0;
    channel_send_event(events->channel, memory_copy(&event, sizeof event));
}

void events_send_status(Events *events) {
    game_count(events->game);
    Status *status = memory_copy(game_status(events->game), sizeof *status);
    events_send(events, (Event){.kind = EVENT_STATUS, .status = status});
}

void events_count_ticks(Events *events, int64_t ticks, int64_t tick_ns, int64_t late_ns) {
    BoardStats *stats = &events->stats;
    stats->ticks += ticks;
    stats->tick_ns += tick_ns;
    stats->late_ns += late_ns;
    stats->max_late_ns = number_max(stats->max_late_ns, late_ns);
}

void events_set_store_bytes(Events *events, size_t store_bytes) {
    events->stats.store_bytes = store_bytes;
}

void events_send_changed_stats(Events *events) {
    measure_world(events);
    if (events->stats.world_bytes != events->sent.world_bytes ||
        events->stats.store_bytes != events->sent.store_bytes)
        events_send(events, (Event){.kind = EVENT_STATS});
}
