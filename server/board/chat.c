// Storing the recent chat.
#include "board/chat.h"

#include "board/committer.h"
#include "board/game.h"
#include "store/chat.h"

// People must be able to talk about a failing disk, so a line that cannot be stored is still said.
Outcome handle_chat(const Parts *parts, Command *command) {
    const Status *status = game_status(parts->game);
    if (status->settings.recent_chat == 0)
        return OUTCOME_DONE;
    store_begin(parts->store);
    store_add_chat(parts->store, command->line);
    store_trim_chat(parts->store, status->settings.recent_chat);
    committer_commit(parts->committer, status, &(Error){0});
    return OUTCOME_DONE;
}

Outcome handle_remove_chat(const Parts *parts, Command *command) {
    store_begin(parts->store);
    store_delete_chat(parts->store, command->request.line, command->request.player);
    committer_commit(parts->committer, game_status(parts->game), &command->result.error);
    return OUTCOME_DONE;
}
