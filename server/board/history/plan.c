// Working out the route of a `restore`, `rewind` or `revert`.
#include "board/history/plan.h"

#include "board/game.h"
#include "store/images.h"
#include "store/roster.h"

#include <inttypes.h>

bool plan_restore(const Parts *parts, const Request *request, Plan *plan, Error *error) {
    const char *name = request->name;
    int64_t id;
    Image image;
    if (!store_find_save(parts->store, name, &id, error))
        return false;
    if (id == 0)
        return error_set(error, ERROR_NOT_FOUND, "there is no save called \"%s\"", name);
    if (!store_read_image(parts->store, id, &image, error))
        return false;
    plan->route = route_to_image(id, image.generation);
    return true;
}

static bool refuse_as_gone(const History *history, const char *what, Error *error) {
    return error_set(error, ERROR_OUT_OF_RANGE,
                     "%s history that is no longer kept: the oldest generation is %" PRId64
                     ", and the oldest seq %" PRId64,
                     what, history->info.oldest_generation, history->info.oldest_seq);
}

static bool find_generation_of(const Parts *parts, const History *history, int64_t seq,
                               int64_t *generation, Error *error) {
    if (seq < history->info.oldest_seq)
        return refuse_as_gone(history, "that edit is in", error);
    if (!store_read_entry_generation(parts->store, seq, generation, error))
        return false;
    return *generation >= 0 ||
           error_set(error, ERROR_OUT_OF_RANGE,
                     "this game has no seq %" PRId64 ": it is yet to come, or was rewound or "
                     "reverted; the oldest generation is %" PRId64,
                     seq, history->info.oldest_generation);
}

bool plan_rewind(const Parts *parts, const Request *request, Plan *plan, Error *error) {
    Route *route = &plan->route;
    History history;
    if (!store_read_history(parts->store, &history, error))
        return false;
    route->last_seq = request->seq == ABSENT ? game_seq(parts->game) : request->seq;
    route->generation = request->generation;
    if (request->seq != ABSENT &&
        !find_generation_of(parts, &history, request->seq, &route->generation, error))
        return false;
    if (route->generation < history.info.oldest_generation)
        return refuse_as_gone(&history, "that generation is in", error);
    if (route->generation > game_status(parts->game)->generation)
        return error_set(error, ERROR_OUT_OF_RANGE,
                         "generation %" PRId64 " is yet to come: the board is at %" PRId64,
                         route->generation, game_status(parts->game)->generation);
    return store_find_checkpoint(parts->store, route->last_seq, route->generation, &route->from,
                                 error);
}

static bool begin_revert(const Parts *parts, const Request *request, const History *history,
                         Plan *plan, Error *error) {
    Route *route = &plan->route;
    route->last_seq = game_seq(parts->game);
    route->generation = game_status(parts->game)->generation;
    route_leave_out(route, request->players, number_max(request->since, 1));
    for (size_t i = 0; i < request->players.count; i++) {
        int64_t forgotten_seq;
        if (!store_read_forgotten_seq(parts->store, request->players.items[i], &forgotten_seq,
                                      error))
            return false;
        if (forgotten_seq >= route->since_seq)
            return refuse_as_gone(history, "some of their edits are in", error);
    }
    plan->searched_seq = route->since_seq - 1;
    return true;
}

typedef struct JournalSearch {
    Plan *plan;
    JournalSlice slice;
    int64_t first_seq; // of the edits to leave out
} JournalSearch;

static bool look_at(void *context, const Entry *entry) {
    JournalSearch *search = context;
    if (route_leaves_out(&search->plan->route, entry)) {
        search->first_seq = entry->seq;
        return false;
    }
    search->plan->searched_seq = entry->seq;
    search->plan->is_unfinished = !journal_slice_add(&search->slice, entry);
    return !search->plan->is_unfinished;
}

// The replay starts from the last checkpoint that none of the edits has touched.
bool plan_revert(const Parts *parts, const Request *request, Plan *plan, Error *error) {
    Route *route = &plan->route;
    History history;
    if (!store_read_history(parts->store, &history, error) ||
        (route->since_seq == 0 && !begin_revert(parts, request, &history, plan, error)))
        return false;

    plan->is_unfinished = false;
    JournalSearch search = {.plan = plan, .first_seq = game_seq(parts->game) + 1};
    if (!store_read_entries(parts->store, plan->searched_seq + 1, INT64_MAX, look_at, &search,
                            error))
        return false;
    if (plan->is_unfinished)
        return true;

    route->since_seq = search.first_seq;
    return search.first_seq > history.base_seq
               ? store_find_checkpoint(parts->store, search.first_seq - 1, route->generation,
                                       &route->from, error)
               : refuse_as_gone(&history, "some of their edits are in", error);
}
