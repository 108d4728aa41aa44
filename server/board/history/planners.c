// Working out where a `restore`, `rewind` or `revert` leads, or why it cannot.
#include "board/history/planners.h"

#include "store/saves.h"

#include <inttypes.h>
#include <stdlib.h>

bool plan_new_game(Plan *plan, Error *error) {
    (void)plan;
    (void)error;
    return true;
}

// Restore

bool save_is_open_to(const SaveInfo *save, const Command *command) {
    return command_manages_board(command) ||
           (save->is_reversible && save->player == command->player.id);
}

static bool route_to_save(Plan *plan, const char *name, const Save *save, Error *error) {
    if (!save->id)
        return error_set(error, ERROR_NOT_FOUND, "there is no save called \"%s\"", name);
    plan->route = route_to_image(save->image, save->info.generation);
    return store_read_line(plan->parts->store, save->id, &plan->line, error);
}

bool plan_restore(Plan *plan, Error *error) {
    const char *name = plan->command->request.name;
    Save save;
    if (!store_find_save(plan->parts->store, name, &save, error))
        return false;
    if (!save_is_open_to(&save.info, plan->command))
        return error_set(error, ERROR_FORBIDDEN,
                         "an operator may restore only what their own rewind set aside, and only "
                         "until an admin replaces the board");
    return route_to_save(plan, name, &save, error);
}

bool plan_season(Plan *plan, Error *error) {
    const char *name = game_status(plan->parts->game)->settings.season_save;
    Save save;
    return store_find_save(plan->parts->store, name, &save, error) &&
           route_to_save(plan, name, &save, error);
}

// Rewind

static bool aim_at_seq(Plan *plan, int64_t seq, Error *error) {
    Entry entry;
    if (seq < plan->history.info.oldest_seq)
        return plan_refuse_as_gone(plan, "that edit is in", error);
    if (!store_find_entry(plan->parts->store, &plan->old.entries, seq, seq, &entry, error))
        return false;
    plan->route.last_seq = seq;
    plan->route.generation = entry.generation;
    return entry.seq ||
           error_set(error, ERROR_OUT_OF_RANGE,
                     "this game has no seq %" PRId64 ": it is yet to come, or was rewound or "
                     "reverted; the oldest generation is %" PRId64,
                     seq, plan->history.info.oldest_generation);
}

// Generations never fall along a line, so its last entry at one is found by bisection. Retracted
// edits count, since those up to there may still come back.
static bool find_last_seq(Plan *plan, Error *error) {
    Route *route = &plan->route;
    Spans seqs = spans_copy(&plan->old.entries);
    spans_add_all(&seqs, &plan->old.retracted);
    bool ok = true;
    route->last_seq = plan->history.base_seq;
    for (int64_t high = game_seq(plan->parts->game); ok && route->last_seq < high;) {
        int64_t middle = route->last_seq + (high - route->last_seq + 1) / 2;
        Entry entry;
        ok = store_find_entry(plan->parts->store, &seqs, middle, high, &entry, error);
        if (entry.seq && entry.generation <= route->generation)
            route->last_seq = entry.seq;
        else
            high = middle - 1;
    }
    spans_free(&seqs);
    return ok;
}

static bool aim_at_generation(Plan *plan, int64_t generation, Error *error) {
    const Game *game = plan->parts->game;
    if (generation < plan->history.info.oldest_generation)
        return plan_refuse_as_gone(plan, "that generation is in", error);
    if (generation > game_status(game)->generation)
        return error_set(error, ERROR_OUT_OF_RANGE,
                         "generation %" PRId64 " is yet to come: the board is at %" PRId64,
                         generation, game_status(game)->generation);
    plan->route.generation = generation;
    return find_last_seq(plan, error);
}

bool plan_rewind(Plan *plan, Error *error) {
    const Request *request = &plan->command->request;
    Route *route = &plan->route;
    if (!(request->seq == ABSENT ? aim_at_generation(plan, request->generation, error)
                                 : aim_at_seq(plan, request->seq, error)) ||
        !store_find_checkpoint(plan->parts->store, &plan->old, route->last_seq, route->generation,
                               &route->from, error))
        return false;
    plan->line = line_copy(&plan->old);
    line_cut(&plan->line, route->last_seq);
    plan->line.checkpoint = route->from.id;
    route->entries = &plan->line.entries;
    return true;
}

// Revert

static int compare_ids(const void *left, const void *right) {
    return number_compare(*(const int64_t *)left, *(const int64_t *)right);
}

static void sort_ids(IdList ids) {
    if (ids.count)
        qsort(ids.items, ids.count, sizeof *ids.items, compare_ids);
}

static bool has_id(IdList ids, int64_t id) {
    return ids.count && bsearch(&id, ids.items, ids.count, sizeof id, compare_ids);
}

// What has left the journal is noted for all lines together, so this errs on the side of refusing.
static bool check_none_forgotten(const Plan *plan, int64_t since_seq, Error *error) {
    const IdList *players = &plan->command->request.players;
    int64_t game = line_game(&plan->old);
    if (plan->history.base_seq <= number_max(since_seq, game))
        return true;
    for (size_t i = 0; i < players->count; i++) {
        int64_t seq;
        if (!store_read_forgotten_seq(plan->parts->store, players->items[i], &seq, error))
            return false;
        if (seq >= number_max(since_seq, game))
            return plan_refuse_as_gone(plan, "some of their edits are in", error);
    }
    return true;
}

static bool begin_revert(Plan *plan, Error *error) {
    const Request *request = &plan->command->request;
    int64_t since_seq = number_max(request->since, 1);
    sort_ids(request->players);
    sort_ids(request->seqs);
    plan->next_seq = request->players.count ? since_seq : LINE_END;
    if (request->seqs.count)
        plan->next_seq = number_min(plan->next_seq, request->seqs.items[0]);
    return check_none_forgotten(plan, since_seq, error);
}

typedef struct RevertSearch {
    Plan *plan;
    JournalSlice slice;
} RevertSearch;

static bool look_for_reverted(void *context, const Entry *entry) {
    RevertSearch *search = context;
    Plan *plan = search->plan;
    const Request *request = &plan->command->request;
    if (entry->is_edit &&
        (has_id(request->seqs, entry->seq) ||
         (entry->seq >= request->since && has_id(request->players, entry->player))))
        plan_add_change(plan, entry);
    plan->next_seq = entry->seq + 1;
    plan->is_unfinished = !journal_slice_add(&search->slice, entry);
    return !plan->is_unfinished;
}

static bool check_seqs_found(const Plan *plan, Error *error) {
    const IdList *seqs = &plan->command->request.seqs;
    for (const int64_t *seq = seqs->items; seq && seq < seqs->items + seqs->count; seq++) {
        if (spans_has(&plan->changed, *seq))
            continue;
        if (*seq < plan->history.base_seq && spans_has(&plan->old.entries, *seq))
            return plan_refuse_as_gone(plan, "some of those edits are in", error);
        return error_set(error, ERROR_NOT_FOUND, "this game has no edit with seq %" PRId64, *seq);
    }
    return true;
}

static bool keep_unless_reverted(void *context, int64_t seq, int64_t player) {
    Plan *plan = context;
    if (!has_id(plan->command->request.players, player))
        spans_add(&plan->line.retracted, seq, seq);
    return true;
}

bool plan_revert(Plan *plan, Error *error) {
    if ((plan->next_seq == 0 && !begin_revert(plan, error)) ||
        !store_read_entries(plan->parts->store, &plan->old.entries, plan->next_seq, LINE_END,
                            look_for_reverted, &(RevertSearch){.plan = plan}, error))
        return false;
    if (plan->is_unfinished)
        return true;
    plan->line.entries = spans_copy(&plan->old.entries);
    spans_remove_all(&plan->line.entries, &plan->changed);
    plan->route = (Route){.entries = &plan->old.entries, .omitted = &plan->changed};
    // Those who are reverted cannot reinstate what they had retracted.
    return check_seqs_found(plan, error) &&
           store_read_authors(plan->parts->store, &plan->old.retracted, 1, keep_unless_reverted,
                              plan, error) &&
           plan_route_to_present(plan, error);
}
