// The order in which commands are handled.
//
// All wait in one queue, in order of arrival. Each is handled as soon as it has what it needs and
// nothing earlier from its own connection stands in its way.
#include "base/memory.h"
#include "board/parts.h"
#include "board/requests.h"

#include <stdlib.h>

// This bounds a turn if the clock stands still.
#define MAX_COMMANDS_PER_TURN 4096

enum {
    CHANGES = 1 << 0,     // waits for any task, and for the world to be free
    USES_STORE = 1 << 1,  // waits while that is lent
    PASSES = 1 << 2,      // may pass its own connection's long work, and what waits behind that
    JOINS_BATCH = 1 << 3, // does not mind that edits before it are not yet committed
    ENDS_BATCH = 1 << 4,  // has them committed now. Any other request waits for the next turn.
    // Waits for every change that came before it, such as a paste that is still being parsed.
    OVERTAKES_NONE = 1 << 5,

    EDIT = CHANGES | USES_STORE | JOINS_BATCH,
    CHANGE = CHANGES | USES_STORE | ENDS_BATCH,
    MODERATION = USES_STORE | PASSES | ENDS_BATCH,
};

typedef struct Handling {
    Handler *handler;
    int traits;
} Handling;

static const Handling HANDLINGS[REQUEST_TYPE_COUNT] = {
    [REQUEST_HELLO] = {handle_hello, USES_STORE | PASSES | JOINS_BATCH},
    [REQUEST_PAN] = {handle_pan, PASSES | JOINS_BATCH},
    [REQUEST_SYNC] = {handle_sync, CHANGES | JOINS_BATCH},
    [REQUEST_PARSE] = {handle_parse, PASSES | JOINS_BATCH},
    [REQUEST_EXPORT] = {handle_export, 0},
    [REQUEST_OVERVIEW] = {handle_overview, PASSES},
    [REQUEST_HISTORY] = {handle_history, PASSES},
    [REQUEST_TOGGLE] = {handle_edit, EDIT},
    [REQUEST_SET] = {handle_edit, EDIT},
    [REQUEST_PASTE] = {handle_edit, EDIT},
    [REQUEST_ERASE] = {handle_edit, EDIT},
    [REQUEST_FILL] = {handle_edit, EDIT},
    [REQUEST_MOVE] = {handle_edit, EDIT},
    [REQUEST_UNDO] = {handle_edit, EDIT},
    [REQUEST_REDO] = {handle_edit, EDIT},
    [REQUEST_CROP] = {handle_edit, EDIT},
    [REQUEST_START] = {handle_start, CHANGE},
    [REQUEST_STOP] = {handle_stop, CHANGE},
    [REQUEST_STEP] = {handle_step, CHANGE},
    [REQUEST_SPEED] = {handle_speed, CHANGE},
    [REQUEST_RULE] = {handle_rule, CHANGE},
    [REQUEST_REWIND] = {handle_replace, CHANGE},
    [REQUEST_REVERT] = {handle_replace, CHANGE | OVERTAKES_NONE},
    [REQUEST_CLEAR] = {handle_replace, CHANGE},
    [REQUEST_LOAD] = {handle_replace, CHANGE},
    [REQUEST_RESTORE] = {handle_replace, CHANGE},
    [REQUEST_SAVE] = {handle_save, CHANGE},
    [REQUEST_DELETE_SAVE] = {handle_delete_save, CHANGE},
    [REQUEST_LOCK] = {handle_lock, CHANGE},
    [REQUEST_UNLOCK] = {handle_unlock, CHANGE},
    [REQUEST_SAVES] = {handle_saves, USES_STORE},
    [REQUEST_EDITS] = {handle_edits, 0},
    [REQUEST_ACCESS] = {handle_access, MODERATION},
    [REQUEST_BAN] = {handle_ban, MODERATION},
    [REQUEST_UNBAN] = {handle_unban, MODERATION},
    [REQUEST_INVITE] = {handle_invite, MODERATION},
    [REQUEST_REVOKE] = {handle_revoke, MODERATION},
};

// What an errand keeps waiting, of those that follow it from the same connection.
typedef enum Hold {
    HOLD_NONE,
    HOLD_SOME, // all but those that pass
    HOLD_ALL,
} Hold;

void dispatch_init(Queue *queue) {
    queue->end = queue->unseen = &queue->first;
    queue->lanes = map_make(sizeof(int64_t));
}

static void free_errand(Errand *errand) {
    command_destroy(errand->command);
    pattern_free(&errand->pattern);
    edit_free(&errand->edit);
    free(errand);
}

void dispatch_free(Queue *queue) {
    for (Errand *errand = queue->first, *next; errand; errand = next) {
        next = errand->next;
        free_errand(errand);
    }
    map_free_with_values(&queue->lanes);
}

void dispatch_accept(Queue *queue, Command *commands) {
    for (Command *command = commands; command; command = command->next) {
        Errand *errand = memory_alloc(sizeof *errand);
        errand->command = command;
        errand->number = ++queue->arrivals;
        if (command->request.type == REQUEST_STOP)
            queue->last_stop = errand->number;
        *queue->end = errand;
        queue->end = &errand->next;
    }
}

static int traits_of(const Errand *errand) {
    return HANDLINGS[errand->command->request.type].traits;
}

static void hold_lane(Board *board, const Errand *errand) {
    int traits = traits_of(errand);
    bool only_reads = errand->under_way && !(traits & CHANGES);
    bool is_behind_long_work = !(traits & PASSES) && board->task && board->task->is_long;
    Hold hold = only_reads || is_behind_long_work ? HOLD_SOME : HOLD_ALL;
    if (traits & CHANGES)
        board->queue.has_seen_change = true;

    Hold *lane = map_get(&board->queue.lanes, &errand->command->connection);
    if (!lane)
        map_put(&board->queue.lanes, &errand->command->connection, memory_copy(&hold, sizeof hold));
    else if (hold > *lane)
        *lane = hold;
}

static bool may_go(Board *board, const Errand *errand) {
    int traits = traits_of(errand);
    const Hold *lane = map_get(&board->queue.lanes, &errand->command->connection);
    if (errand->under_way || (lane && (*lane == HOLD_ALL || !(traits & PASSES))))
        return false;
    if (traits & CHANGES && (board->task || board->world_holds))
        return false;
    if (traits & OVERTAKES_NONE && board->queue.has_seen_change)
        return false;
    if (traits & USES_STORE && board->store_is_lent)
        return false;
    if (board->batch.is_open && !(traits & (JOINS_BATCH | ENDS_BATCH))) {
        board_stir(board);
        return false;
    }
    return true;
}

static void handle(Board *board, Errand *errand) {
    const Handling *handling = &HANDLINGS[errand->command->request.type];
    if (handling->traits & ENDS_BATCH || batch_is_full(board))
        batch_commit(board);
    Outcome outcome = OUTCOME_DONE;
    if (handling->handler)
        outcome = handling->handler(board, errand);
    else
        error_format(errand_error(errand), ERROR_UNKNOWN_TYPE, "%s is not for the board",
                     request_name(errand->command->request.type));
    errand->under_way = outcome == OUTCOME_UNDER_WAY;
    if (outcome == OUTCOME_DONE)
        board_reply(board, errand);
}

static void remove_errand(Queue *queue, Errand **link) {
    Errand *errand = *link;
    *link = errand->next;
    if (!*link)
        queue->end = link;
    free_errand(errand);
}

// Errands that were seen and could not go are not looked at again until the board is stirred, so a
// long line behind a long task costs nothing.
int64_t dispatch_work(Board *board) {
    Queue *queue = &board->queue;
    if (board->closing)
        return NEVER_NS;
    if (queue->look_again) {
        queue->look_again = queue->has_seen_change = false;
        queue->unseen = &queue->first;
        map_free_with_values(&queue->lanes);
    }

    // The slower the disk, the more a commit must carry.
    int64_t until_ns = board_now_ns(board) + number_max(SLICE_NS, board->batch.commit_ns / 2);
    int handled = 0;
    bool has_time = true;
    while (*queue->unseen && has_time) {
        Errand *errand = *queue->unseen;
        if (errand->command && may_go(board, errand)) {
            handle(board, errand);
            has_time = ++handled < MAX_COMMANDS_PER_TURN && board_now_ns(board) < until_ns;
        }
        if (errand->command) {
            hold_lane(board, errand);
            queue->unseen = &errand->next;
        } else {
            remove_errand(queue, queue->unseen);
        }
    }
    batch_commit(board);
    return *queue->unseen ? AT_ONCE_NS : NEVER_NS;
}
