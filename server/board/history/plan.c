// The stages of planning, and what planners share.
#include "board/history/plan.h"

#include "base/memory.h"
#include "board/edit/writes.h"
#include "store/roster.h"
#include "system/limits.h"

#include <inttypes.h>
#include <stdlib.h>

#define COUNTED_EDITS_PER_SLICE 16384

void plan_free(Plan *plan) {
    line_free(&plan->old);
    line_free(&plan->line);
    spans_free(&plan->changed);
    spans_free(&plan->lost);
    map_free_with_values(&plan->authors);
}

static Next run_planner(Task *task, void *state) {
    Plan *plan = state;
    plan->is_unfinished = false;
    if (!plan->planner(plan, task_error(task)))
        return task_failed(task);
    return plan->is_unfinished ? NEXT(run_planner, plan, .needs = RESOURCE_STORE) : plan->then;
}

static Next read_present_line(Task *task, void *state) {
    Plan *plan = state;
    if (!store_read_line(plan->parts->store, PRESENT_LINE, &plan->old, task_error(task)))
        return task_failed(task);
    return run_planner(task, plan);
}

Next plan_make(Plan *plan, const Parts *parts, const Command *command, Planner *planner,
               Next then) {
    *plan = (Plan){.parts = parts,
                   .command = command,
                   .history = timeline_history(parts->timeline),
                   .changed_generation = INT64_MAX,
                   .planner = planner,
                   .then = then,
                   .authors = map_make(sizeof(int64_t))};
    return NEXT(read_present_line, plan, .needs = RESOURCE_STORE);
}

// For planners

bool plan_refuse_as_gone(const Plan *plan, const char *what, Error *error) {
    const HistoryInfo *kept = &plan->history.info;
    return error_set(error, ERROR_OUT_OF_RANGE,
                     "%s history that is no longer kept: the oldest generation is %" PRId64
                     ", and the oldest seq %" PRId64,
                     what, kept->oldest_generation, kept->oldest_seq);
}

void plan_add_change(Plan *plan, const Entry *edit) {
    spans_add(&plan->changed, edit->seq, edit->seq);
    plan->bounds = rect_union(plan->bounds, entry_describe(edit).bounds);
    WriteReader writes = {edit->writes, edit->writes_length, false};
    plan->cost = number_min(plan->cost + edit->cells + writes_count(writes) * EDIT_COST_PER_CHUNK,
                            LARGEST_WHOLE_NUMBER);
    plan->changed_generation = number_min(plan->changed_generation, edit->generation);
}

bool plan_route_to_present(Plan *plan, Error *error) {
    const Game *game = plan->parts->game;
    Route *route = &plan->route;
    route->last_seq = game_seq(game);
    route->generation = game_status(game)->generation;
    int64_t untouched_seq =
        plan->changed.count ? plan->changed.items[0].first - 1 : route->last_seq;
    // A checkpoint may have stepped past an edit while that was retracted.
    if (untouched_seq < plan->history.base_seq ||
        plan->changed_generation < plan->history.info.oldest_generation)
        return plan_refuse_as_gone(plan, "some of those edits are in", error);
    if (!store_find_checkpoint(plan->parts->store, &plan->old, untouched_seq,
                               plan->changed_generation, &route->from, error))
        return false;
    plan->line.checkpoint = route->from.id;
    return true;
}

// The edits that are dropped

static bool count_edit(void *context, int64_t seq, int64_t player) {
    Plan *plan = context;
    EditorInfo *author = map_get(&plan->authors, &player);
    if (!author) {
        author = memory_copy(&(EditorInfo){.player = player, .first_seq = seq}, sizeof *author);
        map_put(&plan->authors, &player, author);
    }
    author->edits++;
    plan->next_seq = seq + 1;
    plan->is_unfinished = ++plan->dropped.count % COUNTED_EDITS_PER_SLICE == 0;
    return !plan->is_unfinished;
}

static bool ranks_above(const EditorInfo *a, const EditorInfo *b) {
    return a->edits != b->edits ? a->edits > b->edits : a->first_seq < b->first_seq;
}

static void rank_author(Dropped *dropped, EditorInfo author) {
    for (size_t i = 0; i < dropped->author_count; i++) {
        if (ranks_above(&author, &dropped->authors[i])) {
            EditorInfo lower = dropped->authors[i];
            dropped->authors[i] = author;
            author = lower;
        }
    }
    if (dropped->author_count < MAX_LISTED_AUTHORS)
        dropped->authors[dropped->author_count++] = author;
}

static Next count_dropped(Task *task, void *state) {
    Plan *plan = state;
    Store *store = plan->parts->store;
    plan->is_unfinished = false;
    if (!store_read_authors(store, &plan->lost, plan->next_seq, count_edit, plan, task_error(task)))
        return task_failed(task);
    if (plan->is_unfinished)
        return NEXT(count_dropped, plan, .needs = RESOURCE_STORE);

    Dropped *dropped = &plan->dropped;
    const EditorInfo *author;
    for (size_t at = 0; (author = map_next(&plan->authors, &at));)
        rank_author(dropped, *author);
    return store_name_editors(store, dropped->authors, dropped->author_count, task_error(task))
               ? plan->then
               : task_failed(task);
}

Next plan_count_dropped(Plan *plan, Next then) {
    plan->then = then;
    plan->next_seq = 1;
    plan->lost = spans_copy(&plan->old.entries);
    spans_remove_all(&plan->lost, &plan->line.entries);
    return NEXT(count_dropped, plan, .needs = RESOURCE_STORE);
}
