// The requests that set how the board runs: start, stop, speed and rule; and sync.
//
// Each stores the status as it is to be, and only then makes it so. The exception is `stop`: a
// failing disk must not keep a board running, so it holds back only the ack.
#include "board/parts.h"
#include "board/requests.h"

Outcome handle_sync(Board *board, Errand *errand) {
    (void)board;
    (void)errand;
    return OUTCOME_DONE;
}

bool settings_change(Board *board, const Status *status, Error *error) {
    store_begin(board->store);
    if (!board_commit_change(board, status, error))
        return false;
    board_announce(board);
    return true;
}

Outcome handle_start(Board *board, Errand *errand) {
    Status status = board->status;
    if (status.running || !board_can_advance(board, errand_error(errand)))
        return OUTCOME_DONE;
    status.running = true;
    status.reason[0] = '\0';
    if (settings_change(board, &status, errand_error(errand)))
        tick_restart(board);
    return OUTCOME_DONE;
}

Outcome handle_stop(Board *board, Errand *errand) {
    bool was_running = board->status.running;
    board->status.running = false;
    bool is_stored = (!was_running && !board->unstored) || board_store_status(board);
    if (was_running)
        board_announce(board);
    if (is_stored)
        return OUTCOME_DONE;
    board_reply_once_stored(board, errand);
    return OUTCOME_UNDER_WAY;
}

Outcome handle_speed(Board *board, Errand *errand) {
    const Request *request = &errand->command->request;
    Status status = board->status;
    int64_t old_interval_ms = status.interval_ms;
    if (request->interval_ms != ABSENT)
        status.interval_ms = request->interval_ms;
    if (request->generations_per_tick != ABSENT)
        status.generations_per_tick = request->generations_per_tick;

    bool differs = status.interval_ms != old_interval_ms ||
                   status.generations_per_tick != board->status.generations_per_tick;
    if (differs && settings_change(board, &status, errand_error(errand)))
        tick_change_interval(board, old_interval_ms);
    return OUTCOME_DONE;
}

static bool store_rule(Board *board, const Command *command, Error *error) {
    Status status = board->status;
    status.rule = *command->request.rule;
    Buffer writes = {0};
    writes_add_rule(&writes, &status.rule);
    Entry entry = board_make_entry(board, command, ++board->seq);
    entry.writes = writes.data;
    entry.writes_length = writes.length;

    store_begin(board->store);
    store_add_entry(board->store, &entry);
    bool stored = board_commit_change(board, &status, error);
    if (stored)
        board_count_entry(board, &entry, 0);
    else
        board->seq--;
    buffer_free(&writes);
    return stored;
}

Outcome handle_rule(Board *board, Errand *errand) {
    const Rule *rule = errand->command->request.rule;
    if (!editing_check_generation(board, &errand->command->request, errand_error(errand)))
        return OUTCOME_DONE;
    if (!rect_has_rect(grid_bounds(rule->grid), world_bounds(board->world))) {
        error_format(errand_error(errand), ERROR_OUT_OF_RANGE,
                     "live cells lie outside that grid; erase or crop them first");
    } else if (store_rule(board, errand->command, errand_error(errand))) {
        world_set_rule(board->world, rule);
        board_world_changed(board);
        board_announce(board);
    }
    return OUTCOME_DONE;
}
