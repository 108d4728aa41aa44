// Planning a `retract` or a `reinstate`.
#include "board/history/retraction.h"

#include "board/edit/fairness.h"
#include "system/limits.h"

#include <inttypes.h>
#include <string.h>

static int64_t earliest_seq(const Plan *plan) {
    return number_max(game_seq(plan->parts->game) - MAX_RETRACT_ENTRIES, 1);
}

// Age does not matter at the edit's own generation, as on a stopped board or after a rewind.
static bool check_reach(const Plan *plan, const Entry *edit, Error *error) {
    const Parts *parts = plan->parts;
    bool is_old = clock_wall_ms(&parts->clock) - edit->time_ms > MAX_RETRACT_AGE_MS &&
                  edit->generation != game_status(parts->game)->generation;
    return (!is_old && edit->seq >= earliest_seq(plan)) ||
           error_set(error, ERROR_OUT_OF_RANGE,
                     "that edit is too far back: the limits are %d minutes and %d later changes",
                     MAX_RETRACT_AGE_MS / 60000, MAX_RETRACT_ENTRIES);
}

static bool is_undo(const Entry *entry) {
    return strcmp(entry->kind, request_name(REQUEST_UNDO)) == 0;
}

// Only an undo brings back cells of other colours, from before those were protected. Retracting it
// would take them away again.
static bool check_colors(const Plan *plan, const Entry *edit, Error *error) {
    WriteReader writes = {edit->writes, edit->writes_length, false};
    return !is_undo(edit) ||
           fairness_check_colors(plan->parts, plan->command, impact_painted_colors(writes), error);
}

typedef struct Search {
    Plan *plan;
    const Spans *among;
    const char *state; // of the edits among those
    bool skips_undone;
    JournalSlice slice;
    Error *error;
} Search;

// Returns false, to end the visit.
static bool take_edit(Search *search, const Entry *edit) {
    if (check_reach(search->plan, edit, search->error) &&
        check_colors(search->plan, edit, search->error))
        plan_add_change(search->plan, edit);
    return false;
}

// An edit that an `undo` has taken back does not stand, and nor does that undo.
static bool look_for_latest(void *context, const Entry *entry) {
    Search *search = context;
    Plan *plan = search->plan;
    if (entry->is_edit && entry->player == plan->command->player.id) {
        if (search->skips_undone && is_undo(entry))
            plan->undone++;
        else if (plan->undone-- == 0)
            return take_edit(search, entry);
    }
    plan->next_seq = entry->seq - 1;
    plan->is_unfinished =
        !journal_slice_add(&search->slice, entry) && plan->next_seq >= earliest_seq(plan);
    return !plan->is_unfinished;
}

static bool find_latest(Search *search) {
    Plan *plan = search->plan;
    if (plan->next_seq == 0)
        plan->next_seq = game_seq(plan->parts->game);
    return store_read_entries(plan->parts->store, search->among, plan->next_seq,
                              number_min(earliest_seq(plan), plan->next_seq), look_for_latest,
                              search, search->error) &&
           search->error->code == ERROR_NONE &&
           (plan->is_unfinished || plan->changed.count ||
            error_set(search->error, ERROR_CONFLICT, "you have no recent edit that is %s",
                      search->state));
}

static bool look_at_named(void *context, const Entry *entry) {
    Search *search = context;
    if (entry->player != search->plan->command->player.id)
        return error_set(search->error, ERROR_FORBIDDEN, "seq %" PRId64 " is not an edit of yours",
                         entry->seq);
    return entry->is_edit && take_edit(search, entry);
}

static bool find_named(Search *search, IdList seqs) {
    Plan *plan = search->plan;
    for (const int64_t *seq = seqs.items; seq < seqs.items + seqs.count; seq++) {
        if (!store_read_entries(plan->parts->store, search->among, *seq, *seq, look_at_named,
                                search, search->error) ||
            search->error->code != ERROR_NONE)
            return false;
        if (spans_has(&plan->changed, *seq))
            continue;
        if (*seq < plan->history.base_seq && spans_has(search->among, *seq))
            return plan_refuse_as_gone(plan, "that edit is in", search->error);
        return error_set(search->error, ERROR_CONFLICT, "seq %" PRId64 " is not an edit that is %s",
                         *seq, search->state);
    }
    return true;
}

static bool find_edits(Search *search) {
    const Request *request = &search->plan->command->request;
    int64_t seq = request->seq;
    IdList named = seq == ABSENT ? request->seqs : (IdList){&seq, 1};
    return named.count ? find_named(search, named) : find_latest(search);
}

static bool find_trailing_mark(void *marks, const Entry *entry) {
    if (strcmp(entry->kind, request_name(REQUEST_RETRACT)) == 0 ||
        strcmp(entry->kind, request_name(REQUEST_REINSTATE)) == 0)
        spans_add(marks, entry->seq, entry->seq);
    return !entry->is_edit;
}

// The new mark takes the place of those since the last edit. Otherwise anyone could make a run of
// them that every search for that edit would have to cross.
static bool drop_trailing_marks(Plan *plan, Error *error) {
    Spans marks = {0};
    bool ok = store_read_entries(plan->parts->store, &plan->line.entries, LINE_END,
                                 plan->route.from.seq + 1, find_trailing_mark, &marks, error);
    spans_remove_all(&plan->line.entries, &marks);
    spans_free(&marks);
    return ok;
}

// Moves the edits that were found from one of the new line's sets to the other.
static bool move_edits(Plan *plan, Spans *from, Spans *to, Error *error) {
    Spans *retracted = &plan->line.retracted;
    plan->line = line_copy(&plan->old);
    spans_remove_all(from, &plan->changed);
    spans_add_all(to, &plan->changed);
    spans_remove(retracted, 1, earliest_seq(plan) - 1);
    if (retracted->count > MAX_RETRACTED_RUNS)
        spans_remove(retracted, 1,
                     retracted->items[retracted->count - MAX_RETRACTED_RUNS].first - 1);
    plan->route.entries = &plan->line.entries;
    return plan_route_to_present(plan, error) && drop_trailing_marks(plan, error);
}

bool plan_retract(Plan *plan, Error *error) {
    Search search = {plan, &plan->old.entries, "still standing", .skips_undone = true,
                     .error = error};
    return find_edits(&search) && (plan->is_unfinished || move_edits(plan, &plan->line.entries,
                                                                     &plan->line.retracted, error));
}

bool plan_reinstate(Plan *plan, Error *error) {
    Search search = {plan, &plan->old.retracted, "retracted", .error = error};
    return find_edits(&search) && (plan->is_unfinished || move_edits(plan, &plan->line.retracted,
                                                                     &plan->line.entries, error));
}
