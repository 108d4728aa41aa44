// The `overview` and `history` requests.
#include "board/query/overview.h"

#include "base/memory.h"
#include "board/billing.h"
#include "board/game.h"
#include "board/history/timeline.h"
#include "board/query/picture.h"
#include "board/tick.h"
#include "system/limits.h"

#include <stdlib.h>

#define MAX_AGE_NS (500 * MILLISECOND_NS)
// A world so large that its overview is slow gets one for this many times the cost.
#define AGE_PER_COST 20
// It is copied, and then written for the wire.
#define OVERVIEW_PRICE 1000

struct OverviewCache {
    Overview overview;
    int64_t epoch, revision;
    int64_t good_until_ns;
};

OverviewCache *overview_cache_create(void) {
    return memory_alloc(sizeof(OverviewCache));
}

void overview_cache_destroy(OverviewCache *cache) {
    buffer_free(&cache->overview.map.chunks);
    free(cache);
}

static void make_overview(World *world, Overview *overview) {
    world_count_colors(world, overview->colors);
    overview->bounds = world_bounds(world);
    if (!world_find_busiest(world, &overview->busiest))
        overview->busiest = (Point){0};
    picture_take(&overview->map, world, overview->bounds, ABSENT);
}

static bool is_fresh(const Parts *parts) {
    const OverviewCache *cache = parts->overview;
    if (cache->epoch != game_status(parts->game)->epoch)
        return false;
    return !game_world(parts->game) || cache->revision == game_revision(parts->game) ||
           (tick_is_stepping(parts->tick) && parts_now_ns(parts) < cache->good_until_ns);
}

static void refresh(const Parts *parts) {
    OverviewCache *cache = parts->overview;
    int64_t began_ns = parts_now_ns(parts);
    make_overview(game_world(parts->game), &cache->overview);
    cache->epoch = game_status(parts->game)->epoch;
    cache->revision = game_revision(parts->game);
    cache->good_until_ns =
        began_ns + number_max(MAX_AGE_NS, (parts_now_ns(parts) - began_ns) * AGE_PER_COST);
}

Outcome handle_overview(const Parts *parts, Command *command) {
    if (!billing_may_read(parts->billing, command, &command->result.error))
        return OUTCOME_DONE;
    if (!is_fresh(parts)) {
        if (!game_world(parts->game))
            return OUTCOME_WAITING;
        refresh(parts);
    }
    billing_charge_reading(parts->billing, command, OVERVIEW_PRICE, 0);
    const Overview *cached = &parts->overview->overview;
    Overview *copy = command->result.overview = memory_copy(cached, sizeof *cached);
    copy->map = picture_copy(&cached->map);
    return OUTCOME_DONE;
}

Outcome handle_history(const Parts *parts, Command *command) {
    if (billing_may_read(parts->billing, command, &command->result.error)) {
        billing_charge_reading(parts->billing, command, READING_PER_REQUEST, 0);
        HistoryInfo history = timeline_history(parts->timeline).info;
        command->result.history = memory_copy(&history, sizeof history);
    }
    return OUTCOME_DONE;
}
