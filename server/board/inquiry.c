// The `edits` request: a search of the journal from its newest entry back, a slice in each turn.
#include "base/memory.h"
#include "board/parts.h"
#include "board/requests.h"

#include <stdio.h>
#include <stdlib.h>

struct Inquiry {
    Errand *errand;
    int64_t epoch;    // a rewind or revert meanwhile makes it start again
    int64_t next_seq; // 0 once there are no more
    JournalSlice slice;
    Map editors; // player -> their place in the reply
};

static void start(const Board *board, Inquiry *inquiry) {
    Command *command = inquiry->errand->command;
    int64_t before = command->request.before;
    inquiry->epoch = board->status.epoch;
    inquiry->next_seq = before == ABSENT ? board->seq : number_min(before - 1, board->seq);
    command->reply.edit_count = command->reply.editor_count = 0;
    map_free(&inquiry->editors);
}

static bool matches(const Request *request, const Entry *entry) {
    if (!entry->is_edit || (request->player != ABSENT && request->player != entry->player))
        return false;
    if (rect_equal(request->area, RECT_EVERYWHERE))
        return true;
    return !rect_is_empty(rect_intersect(request->area, entry->bounds)) &&
           writes_touch((WriteReader){entry->writes, entry->writes_length, false}, request->area);
}

static void count_match(Inquiry *inquiry, Reply *reply, const Entry *entry) {
    EditorInfo *editor = map_get(&inquiry->editors, &entry->player);
    if (!editor && reply->editor_count < MAX_LISTED_EDITORS) {
        editor = &reply->editors[reply->editor_count++];
        *editor = (EditorInfo){.player = entry->player};
        map_put(&inquiry->editors, &entry->player, editor);
    }
    if (editor) {
        editor->edits++;
        editor->first_seq = entry->seq;
    }
}

static void list_match(Reply *reply, const Entry *entry) {
    // A crop reaches further than JSON's numbers do.
    const int64_t reach = 2 * REQUEST_COORDINATE_LIMIT;
    EditInfo *edit = &reply->edits[reply->edit_count++];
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
    Inquiry *inquiry = context;
    Command *command = inquiry->errand->command;
    if (matches(&command->request, entry)) {
        count_match(inquiry, &command->reply, entry);
        if ((int64_t)command->reply.edit_count < command->request.limit)
            list_match(&command->reply, entry);
    }
    if (journal_slice_add(&inquiry->slice, entry))
        return true;
    inquiry->next_seq = entry->seq - 1;
    return false;
}

static bool search(Store *store, Inquiry *inquiry, Error *error) {
    int64_t seq = inquiry->next_seq;
    inquiry->next_seq = 0;
    inquiry->slice = (JournalSlice){0};
    return seq <= 0 || store_read_entries(store, seq, 0, visit, inquiry, error);
}

static void add_names(Store *store, Reply *reply) {
    bool read = true;
    for (size_t i = 0; read && i < reply->edit_count; i++)
        read = store_read_player_name(store, reply->edits[i].player, reply->edits[i].name,
                                      &reply->error);
    for (size_t i = 0; read && i < reply->editor_count; i++)
        read = store_read_player_name(store, reply->editors[i].player, reply->editors[i].name,
                                      &reply->error);
}

int64_t inquiry_work(Board *board) {
    Inquiry *inquiry = board->inquiry;
    if (!inquiry || board->store_is_lent)
        return NEVER_NS;
    if (inquiry->epoch != board->status.epoch)
        start(board, inquiry);
    if (!board->closing && search(board->store, inquiry, errand_error(inquiry->errand))) {
        if (inquiry->next_seq > 0)
            return AT_ONCE_NS;
        add_names(board->store, &inquiry->errand->command->reply);
    }
    board_reply(board, inquiry->errand);
    map_free(&inquiry->editors);
    free(inquiry);
    board->inquiry = NULL;
    return NEVER_NS;
}

Outcome handle_edits(Board *board, Errand *errand) {
    if (board->inquiry)
        return OUTCOME_WAIT;
    Command *command = errand->command;
    command->reply.edits = memory_alloc((size_t)(command->request.limit + 1) * sizeof(EditInfo));
    command->reply.editors = memory_alloc(MAX_LISTED_EDITORS * sizeof(EditorInfo));

    board->inquiry = memory_alloc(sizeof *board->inquiry);
    board->inquiry->errand = errand;
    board->inquiry->editors = map_make(sizeof(int64_t));
    start(board, board->inquiry);
    return OUTCOME_UNDER_WAY;
}
