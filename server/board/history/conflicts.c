// Finding conflicts.
#include "board/history/conflicts.h"

#include "base/memory.h"
#include "board/history/difference.h"
#include "store/roster.h"
#include "system/limits.h"

#include <inttypes.h>
#include <stdio.h>

static void cut_short(Conflicts *conflicts, int64_t seq, const char *reason) {
    char sentence[200];
    snprintf(sentence, sizeof sentence,
             "conflicts are not listed from seq %" PRId64 " on, since %s", seq, reason);
    result_warn(conflicts->result, sentence);
    conflicts->is_cut_short = true;
}

static void add(Conflicts *conflicts, const Entry *edit, bool is_repair) {
    Result *result = conflicts->result;
    IdList *seqs = &result->conflicts;
    seqs->items =
        memory_reserve(seqs->items, &conflicts->seq_capacity, seqs->count + 1, sizeof(int64_t));
    seqs->items[seqs->count++] = edit->seq;
    if (result->count == MAX_LISTED_EDITS)
        return;
    result->edits = memory_reserve(result->edits, &conflicts->edit_capacity, result->count + 1,
                                   sizeof(EditInfo));
    result->edits[result->count] = entry_describe(edit);
    result->edits[result->count++].is_repair = is_repair;
}

static void examine(void *context, const Entry *edit, World *was, World *is) {
    Conflicts *conflicts = context;
    if (conflicts->is_cut_short)
        return;
    if (!was) {
        cut_short(conflicts, edit->seq, "two worlds do not fit in memory");
        return;
    }
    Difference difference = difference_find(was, is, edit->bounds);
    if (difference == DIFFERENCE_NONE)
        return;
    if (conflicts->result->conflicts.count == MAX_CONFLICTS)
        cut_short(conflicts, edit->seq, "there are too many");
    else
        add(conflicts, edit, difference == DIFFERENCE_GAIN);
}

void conflicts_watch(Conflicts *conflicts, Replay *replay, Result *result) {
    conflicts->result = result;
    result->conflicts.items = memory_reserve(NULL, &conflicts->seq_capacity, 1, sizeof(int64_t));
    result->edits = memory_reserve(NULL, &conflicts->edit_capacity, 1, sizeof(EditInfo));
    replay_observe(replay, examine, conflicts);
}

bool conflicts_finish(const Conflicts *conflicts, Store *store, Error *error) {
    Result *result = conflicts->result;
    return !result || store_name_edits(store, result->edits, result->count, error);
}
