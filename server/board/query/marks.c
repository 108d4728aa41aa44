// Gathering edits into marks. Each stands for the same number of them, which doubles whenever the
// marks run out.
#include "board/query/marks.h"

#include "base/memory.h"
#include "board/billing.h"
#include "board/history/planners.h"
#include "board/query/journal_walk.h"
#include "store/roster.h"
#include "store/saves.h"
#include "system/limits.h"

#include <stdlib.h>

typedef struct Marking {
    JournalWalk walk;
    Result *result; // whose marks are newest first until the end
    int64_t edits_per_mark;
} Marking;

static void merge_pairs(Marking *marking) {
    Result *result = marking->result;
    EditMark *marks = result->marks;
    result->mark_count /= 2;
    marking->edits_per_mark *= 2;
    for (size_t i = 0; i < result->mark_count; i++)
        marks[i] = (EditMark){marks[2 * i].last, marking->edits_per_mark,
                              marks[2 * i + 1].first_generation};
}

static void visit(void *context, const Entry *entry) {
    Marking *marking = context;
    Result *result = marking->result;
    if (!entry->is_edit)
        return;
    if (result->mark_count == 0 ||
        result->marks[result->mark_count - 1].edits == marking->edits_per_mark) {
        if (result->mark_count == MAX_MARKS)
            merge_pairs(marking);
        result->marks[result->mark_count++] = (EditMark){.last = entry_describe(entry)};
    }
    EditMark *mark = &result->marks[result->mark_count - 1];
    mark->edits++;
    mark->first_generation = entry->generation;
}

static int compare_marks(const void *left, const void *right) {
    return number_compare(((const EditMark *)left)->last.seq, ((const EditMark *)right)->last.seq);
}

static Next finish(Task *task, void *state) {
    const Marking *marking = state;
    const Parts *parts = marking->walk.parts;
    Result *result = marking->result;
    qsort(result->marks, result->mark_count, sizeof *result->marks, compare_marks);
    for (size_t i = 0; i < result->mark_count; i++)
        if (!store_name_edits(parts->store, &result->marks[i].last, 1, task_error(task)))
            return TASK_DONE;

    size_t count;
    store_read_saves(parts->store, &result->saves, &count, task_error(task));
    for (size_t i = 0; i < count; i++)
        if (save_is_open_to(&result->saves[i], task_command(task)))
            result->saves[result->count++] = result->saves[i];
    HistoryInfo history = timeline_history(parts->timeline).info;
    result->history = memory_copy(&history, sizeof history);
    return TASK_DONE;
}

static void release(void *state) {
    line_free(&((Marking *)state)->walk.line);
    free(state);
}

Outcome handle_timeline(const Parts *parts, Command *command) {
    if (!billing_may_read(parts->billing, command, &command->result.error))
        return OUTCOME_DONE;
    command->result.marks = memory_alloc(MAX_MARKS * sizeof(EditMark));
    int64_t oldest_seq = number_max(timeline_history(parts->timeline).info.oldest_seq,
                                    game_seq(parts->game) - MAX_MARKED_ENTRIES);
    Marking *marking = memory_alloc(sizeof *marking);
    *marking = (Marking){
        .walk = {parts, LINE_END, oldest_seq, visit, marking,
                 .then = NEXT(finish, marking, .needs = RESOURCE_STORE)},
        .result = &command->result,
        .edits_per_mark = 1,
    };
    return scheduler_start_metered(parts->scheduler, command, RESOURCE_SEARCH,
                                   journal_walk(&marking->walk), release, marking);
}
