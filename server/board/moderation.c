// The requests about who may do what. The board stores these, and enforces the locks; the hub
// enforces the rest.
#include "board/parts.h"
#include "board/requests.h"

#include <inttypes.h>
#include <string.h>

Outcome handle_hello(Board *board, Errand *errand) {
    const Player *player = &errand->command->player;
    if (store_player_is_stale(board->store, player))
        batch_add_player(board, player);
    return OUTCOME_DONE;
}

Outcome handle_access(Board *board, Errand *errand) {
    const Request *request = &errand->command->request;
    Status status = board->status;
    if (request->guests != ABSENT)
        status.guests = (Role)request->guests;
    if (request->chat != ABSENT)
        status.chat = request->chat;
    if (status.guests != board->status.guests || status.chat != board->status.chat)
        settings_change(board, &status, errand_error(errand));
    return OUTCOME_DONE;
}

static bool commit(Board *board, Errand *errand) {
    return board_commit_change(board, &board->status, errand_error(errand));
}

Outcome handle_ban(Board *board, Errand *errand) {
    store_begin(board->store);
    store_put_ban(board->store, errand->command->ban);
    commit(board, errand);
    return OUTCOME_DONE;
}

Outcome handle_unban(Board *board, Errand *errand) {
    int64_t player = errand->command->request.player;
    store_begin(board->store);
    bool found = store_delete_ban(board->store, player);
    if (commit(board, errand) && !found)
        error_format(errand_error(errand), ERROR_NOT_FOUND, "player %" PRId64 " is not banned",
                     player);
    return OUTCOME_DONE;
}

Outcome handle_invite(Board *board, Errand *errand) {
    Command *command = errand->command;
    store_begin(board->store);
    int64_t id = store_add_invite(board->store, command->invite);
    if (commit(board, errand))
        command->reply.created_id = command->invite->id = id;
    return OUTCOME_DONE;
}

Outcome handle_revoke(Board *board, Errand *errand) {
    int64_t id = errand->command->request.invite;
    store_begin(board->store);
    bool found = store_delete_invite(board->store, id);
    if (commit(board, errand) && !found)
        error_format(errand_error(errand), ERROR_NOT_FOUND, "there is no invite %" PRId64, id);
    return OUTCOME_DONE;
}

Outcome handle_lock(Board *board, Errand *errand) {
    Command *command = errand->command;
    Status status = board->status;
    if (status.lock_count == MAX_LOCKS) {
        error_format(errand_error(errand), ERROR_TOO_LARGE, "a board may have at most %d locks",
                     MAX_LOCKS);
        return OUTCOME_DONE;
    }
    store_begin(board->store);
    Lock lock = {store_add_lock(board->store, command->request.area), command->request.area};
    status.locks[status.lock_count++] = lock;
    if (board_commit_change(board, &status, errand_error(errand))) {
        command->reply.created_id = lock.id;
        board_announce(board);
    }
    return OUTCOME_DONE;
}

Outcome handle_unlock(Board *board, Errand *errand) {
    int64_t id = errand->command->request.lock;
    Status status = board->status;
    size_t index = 0;
    while (index < status.lock_count && status.locks[index].id != id)
        index++;
    if (index == status.lock_count) {
        error_format(errand_error(errand), ERROR_NOT_FOUND, "there is no lock %" PRId64, id);
        return OUTCOME_DONE;
    }
    status.lock_count--;
    memmove(&status.locks[index], &status.locks[index + 1],
            (status.lock_count - index) * sizeof(Lock));
    store_begin(board->store);
    store_delete_lock(board->store, id);
    if (board_commit_change(board, &status, errand_error(errand)))
        board_announce(board);
    return OUTCOME_DONE;
}
