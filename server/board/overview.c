// The two questions that every page asks again and again: `overview` and `history`. Both are
// answered from memory, so a crowd that asks costs little more than one who does.
#include "base/memory.h"
#include "board/requests.h"

#define MAX_AGE_NS (500 * MILLISECOND_NS)
// A world so large that its overview is dear gets one for this many times the cost.
#define AGE_PER_COST 20
// It is copied, and then encoded for the wire.
#define OVERVIEW_PRICE 1000

struct OverviewCache {
    Overview overview;
    int64_t epoch, generation, seq;
    int64_t good_until_ns;
};

static View choose_map(Rect bounds) {
    int level = 0;
    while (level < WORLD_MAX_LEVEL && (rect_coarsen(bounds, level).w > OVERVIEW_MAP_PIXELS ||
                                       rect_coarsen(bounds, level).h > OVERVIEW_MAP_PIXELS))
        level++;
    Rect pixels = rect_coarsen(bounds, level);
    pixels.w = number_min(pixels.w, OVERVIEW_MAP_PIXELS);
    pixels.h = number_min(pixels.h, OVERVIEW_MAP_PIXELS);
    return (View){level, rect_coarsen(pixels, CHUNK_SHIFT)};
}

static void survey(World *world, Overview *overview) {
    overview->serial++;
    overview->population = world_population(world);
    world_count_colors(world, overview->colors);
    overview->bounds = world_bounds(world);
    if (!world_find_busiest(world, &overview->busiest))
        overview->busiest = (Point){0};
    overview->map = choose_map(overview->bounds);
    Rect map = overview->map.positions;
    for (int64_t i = 0; i < map.w * map.h; i++)
        world_read_chunk(world, overview->map.level, (Point){map.x + i % map.w, map.y + i / map.w},
                         &overview->chunks[i]);
}

static bool will_do(const Board *board, const OverviewCache *cache) {
    if (cache->epoch != board->status.epoch)
        return false;
    if (!board->world || (board_is_stepping(board) && board_now_ns(board) < cache->good_until_ns))
        return true;
    return cache->generation == world_generation(board->world) && cache->seq == board->seq;
}

Outcome handle_overview(Board *board, Errand *errand) {
    if (!board->overview)
        board->overview = memory_alloc(sizeof *board->overview);
    OverviewCache *cache = board->overview;
    if (!billing_may_read(board->billing, errand->command, errand_error(errand)))
        return OUTCOME_DONE;
    if (!will_do(board, cache)) {
        if (!board->world)
            return OUTCOME_WAIT;
        int64_t began_ns = board_now_ns(board);
        survey(board->world, &cache->overview);
        cache->epoch = board->status.epoch;
        cache->generation = world_generation(board->world);
        cache->seq = board->seq;
        cache->good_until_ns =
            began_ns + number_max(MAX_AGE_NS, (board_now_ns(board) - began_ns) * AGE_PER_COST);
    }
    billing_charge_reading(board->billing, errand->command, OVERVIEW_PRICE, 0);
    errand->command->reply.overview = memory_copy(&cache->overview, sizeof cache->overview);
    return OUTCOME_DONE;
}

Outcome handle_history(Board *board, Errand *errand) {
    if (billing_may_read(board->billing, errand->command, errand_error(errand))) {
        billing_charge_reading(board->billing, errand->command, READING_PER_REQUEST, 0);
        errand->command->reply.history = board->history;
    }
    return OUTCOME_DONE;
}
