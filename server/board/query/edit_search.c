// The `edits` request.
#include "board/query/edit_search.h"

#include "base/map.h"
#include "base/memory.h"
#include "board/billing.h"
#include "board/edit/writes.h"
#include "board/game.h"
#include "board/query/journal_walk.h"
#include "store/roster.h"
#include "system/limits.h"

#include <stdlib.h>

typedef struct EditSearch {
    JournalWalk walk;
    const Request *request;
    Result *result;
    Map editors; // player -> their place in the result
} EditSearch;

static bool matches(const Request *request, const Entry *entry) {
    if (!entry->is_edit || (request->player != ABSENT && request->player != entry->player))
        return false;
    if (rect_equal(request->area, RECT_EVERYWHERE))
        return true;
    return !rect_is_empty(rect_intersect(request->area, entry->bounds)) &&
           writes_touch((WriteReader){entry->writes, entry->writes_length, false}, request->area);
}

static void count_match(EditSearch *search, const Entry *entry) {
    Result *result = search->result;
    EditorInfo *editor = map_get(&search->editors, &entry->player);
    if (!editor && result->editor_count < MAX_LISTED_EDITORS) {
        editor = &result->editors[result->editor_count++];
        *editor = (EditorInfo){.player = entry->player};
        map_put(&search->editors, &entry->player, editor);
    }
    if (editor) {
        editor->edits++;
        editor->first_seq = entry->seq;
    }
}

static void visit(void *context, const Entry *entry) {
    EditSearch *search = context;
    Result *result = search->result;
    if (!matches(search->request, entry))
        return;
    count_match(search, entry);
    if ((int64_t)result->count < search->request->limit)
        result->edits[result->count++] = entry_describe(entry);
}

static Next add_names(Task *task, void *state) {
    const EditSearch *search = state;
    Store *store = search->walk.parts->store;
    Result *result = search->result;
    if (store_name_edits(store, result->edits, result->count, task_error(task)))
        store_name_editors(store, result->editors, result->editor_count, task_error(task));
    return TASK_DONE;
}

static void release(void *state) {
    EditSearch *search = state;
    line_free(&search->walk.line);
    map_free(&search->editors);
    free(search);
}

Outcome handle_edits(const Parts *parts, Command *command) {
    const Request *request = &command->request;
    Result *result = &command->result;
    if (!billing_may_read(parts->billing, command, &result->error))
        return OUTCOME_DONE;
    result->edits = memory_alloc((size_t)request->limit * sizeof(EditInfo));
    result->editors = memory_alloc(MAX_LISTED_EDITORS * sizeof(EditorInfo));
    EditSearch *search = memory_alloc(sizeof *search);
    *search = (EditSearch){
        .walk = {parts, request->before == ABSENT ? LINE_END : request->before - 1, request->since,
                 visit, search, .then = NEXT(add_names, search, .needs = RESOURCE_STORE)},
        .request = request,
        .result = result,
        .editors = map_make(sizeof(int64_t)),
    };
    return scheduler_start_metered(parts->scheduler, command, RESOURCE_SEARCH,
                                   journal_walk(&search->walk), release, search);
}
