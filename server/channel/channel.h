// The channel between a room and its board, which is all that the two share. Only values pass
// through it, and each end may be on a thread of its own.
#pragma once

#include "channel/event.h"
#include "system/wakeup.h"

typedef struct Channel Channel;

Channel *channel_create(void);
// Destroys the commands and events that are left.
void channel_destroy(Channel *channel);

// The room's end.

// It is called when there are new events, and at once if there are some now. {0} ends the calls.
void channel_notify_room(Channel *channel, Notify notify);
// The oldest, for the caller to destroy, or NULL.
Event *channel_take_event(Channel *channel);

// Takes the command over, until it comes back in an EVENT_REPLY.
void channel_send_command(Channel *channel, Command *command);
// Lets the frame after this one be made. One that waited to be sent would only grow stale.
void channel_finish_frame(Channel *channel, int64_t number);
// Has it stored that player ids up to this one may be in use.
void channel_reserve_player_ids(Channel *channel, int64_t last_id);

// Since when the board has been at one turn of its work, or 0 if it is waiting.
int64_t channel_busy_since_ns(const Channel *channel);

// The board's end.

typedef struct Inbox {
    CommandList commands;       // oldest first
    int64_t finished_frame;     // the newest so far
    int64_t reserved_player_id; // or ABSENT if there is no news of it
} Inbox;

void channel_notify_board(Channel *channel, Notify notify);
void channel_take_inbox(Channel *channel, Inbox *inbox);
// Takes the event over.
void channel_send_event(Channel *channel, Event *event);
void channel_set_busy_since(Channel *channel, int64_t since_ns);
