// Working out the route of a `restore`, `rewind` or `revert`.
#include "board/plan.h"

#include <inttypes.h>

static bool plan_restore(Board *board, const char *name, Route *route, Error *error) {
    int64_t id;
    Image image;
    if (!store_find_save(board->store, name, &id, error))
        return false;
    if (id == 0)
        return error_set(error, ERROR_NOT_FOUND, "there is no save called \"%s\"", name);
    if (!store_read_image(board->store, id, &image, error))
        return false;
    *route = route_to_image(id, image.generation);
    return true;
}

static bool refuse_as_gone(const History *history, const char *what, Error *error) {
    return error_set(error, ERROR_OUT_OF_RANGE,
                     "%s history that is no longer kept: the oldest generation is %" PRId64
                     ", and the oldest seq %" PRId64,
                     what, history->info.oldest_generation, history->info.oldest_seq);
}

static bool find_generation_of(Board *board, const History *history, int64_t seq,
                               int64_t *generation, Error *error) {
    if (seq < history->info.oldest_seq)
        return refuse_as_gone(history, "that edit is in", error);
    if (!store_read_entry_generation(board->store, seq, generation, error))
        return false;
    return *generation >= 0 ||
           error_set(error, ERROR_OUT_OF_RANGE,
                     "this game has no seq %" PRId64 ": it is yet to come, or was rewound or "
                     "reverted; the oldest generation is %" PRId64,
                     seq, history->info.oldest_generation);
}

static bool plan_rewind(Board *board, const Request *request, Route *route, Error *error) {
    History history;
    if (!store_read_history(board->store, &history, error))
        return false;
    route->last_seq = request->seq == ABSENT ? board->seq : request->seq;
    route->generation = request->generation;
    if (request->seq != ABSENT &&
        !find_generation_of(board, &history, request->seq, &route->generation, error))
        return false;
    if (route->generation < history.info.oldest_generation)
        return refuse_as_gone(&history, "that generation is in", error);
    if (route->generation > world_generation(board->world))
        return error_set(error, ERROR_OUT_OF_RANGE,
                         "generation %" PRId64 " is yet to come: the board is at %" PRId64,
                         route->generation, world_generation(board->world));
    return store_find_checkpoint(board->store, route->last_seq, route->generation, &route->from,
                                 error);
}

static bool begin_revert(Board *board, const Request *request, const History *history, Plan *plan,
                         Error *error) {
    Route *route = &plan->route;
    route->last_seq = board->seq;
    route->generation = world_generation(board->world);
    route_leave_out(route, request->players, number_max(request->since, 1));
    for (size_t i = 0; i < request->players.count; i++) {
        int64_t forgotten_seq;
        if (!store_read_forgotten_seq(board->store, request->players.items[i], &forgotten_seq,
                                      error))
            return false;
        if (forgotten_seq >= route->since_seq)
            return refuse_as_gone(history, "some of their edits are in", error);
    }
    plan->searched_seq = route->since_seq - 1;
    return true;
}

typedef struct Search {
    Plan *plan;
    JournalSlice slice;
    bool is_cut_short;
    int64_t first_seq; // of the edits to leave out
} Search;

static bool look_at(void *context, const Entry *entry) {
    Search *search = context;
    if (route_leaves_out(&search->plan->route, entry)) {
        search->first_seq = entry->seq;
        return false;
    }
    search->plan->searched_seq = entry->seq;
    search->is_cut_short = !journal_slice_add(&search->slice, entry);
    return !search->is_cut_short;
}

// The replay starts from the last checkpoint that none of the edits has touched.
static Progress plan_revert(Board *board, const Request *request, Plan *plan, Error *error) {
    Route *route = &plan->route;
    History history;
    if (!store_read_history(board->store, &history, error) ||
        (route->since_seq == 0 && !begin_revert(board, request, &history, plan, error)))
        return PROGRESS_FAILED;

    Search search = {.plan = plan, .first_seq = board->seq + 1};
    if (!store_read_entries(board->store, plan->searched_seq + 1, INT64_MAX, look_at, &search,
                            error))
        return PROGRESS_FAILED;
    if (search.is_cut_short)
        return PROGRESS_GOING;

    route->since_seq = search.first_seq;
    bool found = search.first_seq > history.base_seq
                     ? store_find_checkpoint(board->store, search.first_seq - 1, route->generation,
                                             &route->from, error)
                     : refuse_as_gone(&history, "some of their edits are in", error);
    return found ? PROGRESS_DONE : PROGRESS_FAILED;
}

Progress plan_work(Board *board, Plan *plan, const Request *request, Error *error) {
    if (board->store_is_lent)
        return PROGRESS_WAITING;
    if (request->type == REQUEST_REVERT)
        return plan_revert(board, request, plan, error);
    bool planned = request->type == REQUEST_REWIND
                       ? plan_rewind(board, request, &plan->route, error)
                       : plan_restore(board, request->name, &plan->route, error);
    return planned ? PROGRESS_DONE : PROGRESS_FAILED;
}
