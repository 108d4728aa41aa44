// The `edits` request.
#include "board/query/edit_search.h"

#include "base/map.h"
#include "base/memory.h"
#include "board/edit/writes.h"
#include "board/game.h"
#include "board/scheduler.h"
#include "store/history.h"
#include "store/roster.h"
#include "system/limits.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct EditSearch {
    const Parts *parts;
    const Request *request;
    Result *result;
    int64_t epoch;    // a rewind or revert meanwhile makes it start again
    int64_t next_seq; // 0 once there are no more
    JournalSlice slice;
    Map editors; // player -> their place in the result
} EditSearch;

static void restart(EditSearch *search) {
    const Game *game = search->parts->game;
    int64_t before = search->request->before;
    search->epoch = game_status(game)->epoch;
    search->next_seq = before == ABSENT ? game_seq(game) : number_min(before - 1, game_seq(game));
    search->result->count = search->result->editor_count = 0;
    map_free(&search->editors);
}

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

static void list_match(Result *result, const Entry *entry) {
    // A crop reaches further than JSON's numbers do.
    const int64_t reach = 2 * REQUEST_COORDINATE_LIMIT;
    EditInfo *edit = &result->edits[result->count++];
    *edit = (EditInfo){
        .seq = entry->seq,
        .generation = entry->generation,
        .time_ms = entry->time_ms,
        .player = entry->player,
        .bounds = rect_intersect(entry->bounds, (Rect){-reach, -reach, 2 * reach, 2 * reach}),
        .cells = entry->cells,
    };
    snprintf(edit->kind, sizeof edit->kind, "%s", entry->kind);
}

static bool visit(void *context, const Entry *entry) {
    EditSearch *search = context;
    if (matches(search->request, entry)) {
        count_match(search, entry);
        if ((int64_t)search->result->count < search->request->limit)
            list_match(search->result, entry);
    }
    if (journal_slice_add(&search->slice, entry))
        return true;
    search->next_seq = entry->seq - 1;
    return false;
}

static void add_names(Store *store, Result *result) {
    bool ok = true;
    for (EditInfo *edit = result->edits; ok && edit < result->edits + result->count; edit++)
        ok = store_read_player_name(store, edit->player, edit->name, &result->error);
    for (EditorInfo *editor = result->editors;
         ok && editor < result->editors + result->editor_count; editor++)
        ok = store_read_player_name(store, editor->player, editor->name, &result->error);
}

static Next search_slice(Task *task, void *state) {
    EditSearch *search = state;
    Store *store = search->parts->store;
    if (search->epoch != game_status(search->parts->game)->epoch)
        restart(search);
    int64_t seq = search->next_seq;
    search->next_seq = 0;
    search->slice = (JournalSlice){0};
    if (seq > 0 && !store_read_entries(store, seq, 0, visit, search, task_error(task)))
        return task_failed(task);
    if (search->next_seq > 0)
        return NEXT(search_slice, search, .needs = RESOURCE_STORE);
    add_names(store, search->result);
    return TASK_DONE;
}

static void release(void *state) {
    map_free(&((EditSearch *)state)->editors);
    free(state);
}

Outcome handle_edits(const Parts *parts, Command *command) {
    Result *result = &command->result;
    result->edits = memory_alloc((size_t)command->request.limit * sizeof(EditInfo));
    result->editors = memory_alloc(MAX_LISTED_EDITORS * sizeof(EditorInfo));
    EditSearch *search = memory_alloc(sizeof *search);
    *search = (EditSearch){parts, &command->request, result, .editors = map_make(sizeof(int64_t))};
    restart(search);
    return scheduler_start(parts->scheduler, command, RESOURCE_SEARCH,
                           NEXT(search_slice, search, .needs = RESOURCE_STORE), release);
}
