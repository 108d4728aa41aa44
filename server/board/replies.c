// Sending replies.
#include "board/replies.h"

#include "base/memory.h"
#include "board/committer.h"
#include "board/events.h"
#include "board/publish/publisher.h"
#include "board/tick.h"

#include <stdlib.h>

struct Replies {
    const Parts *parts;
    CommandList unsynced;
};

Replies *replies_create(const Parts *parts) {
    Replies *replies = memory_alloc(sizeof *replies);
    replies->parts = parts;
    TAILQ_INIT(&replies->unsynced);
    return replies;
}

void replies_destroy(Replies *replies) {
    command_list_free(&replies->unsynced);
    free(replies);
}

static void send(const Parts *parts, Command *command) {
    // Counting a moving world for every reply would let viewers slow it. Frames keep its count
    // fresh.
    if (!tick_is_stepping(parts->tick))
        game_count(parts->game);
    if (command->result.error.code == ERROR_NONE && !request_has(&command->request, IN_ROOM))
        command_log(command, &parts->log);
    pattern_destroy(command->pattern);
    command->pattern = NULL;
    command->frame = publisher_current_frame(parts->publisher);
    events_send(parts->events, (Event){.kind = EVENT_REPLY, .command = command});
}

void replies_send(Replies *replies, Command *command) {
    replies_send_synced(replies);
    if (command->outcome == OUTCOME_UNSYNCED && committer_is_overdue(replies->parts->committer))
        TAILQ_INSERT_TAIL(&replies->unsynced, command, link);
    else
        send(replies->parts, command);
}

void replies_send_synced(Replies *replies) {
    if (committer_is_overdue(replies->parts->committer))
        return;
    for (Command *command; (command = command_list_take(&replies->unsynced));)
        send(replies->parts, command);
}
