// The mailbox: all that other threads share with the board's own, behind one mutex.
#pragma once

#include "board/board.h"

typedef struct Mailbox Mailbox;
typedef struct Job Job;

Mailbox *mailbox_create(Clock clock);
// Destroys the commands and events that are left.
void mailbox_destroy(Mailbox *mailbox);

// For other threads.

void mailbox_submit(Mailbox *mailbox, Command *command);
void mailbox_return_job(Mailbox *mailbox, Job *job);
Event *mailbox_take_events(Mailbox *mailbox);
void mailbox_finish_frame(Mailbox *mailbox);
BoardStats mailbox_read_stats(Mailbox *mailbox);
// Makes mailbox_wait() return false from now on, or true again.
void mailbox_set_closed(Mailbox *mailbox, bool closed);

// For the board's thread.

// Each list is oldest first.
typedef struct Mail {
    CommandList commands;
    Job *jobs;
} Mail;

Mail mailbox_collect(Mailbox *mailbox);
// Until there is mail, or the time comes.
bool mailbox_wait(Mailbox *mailbox, int64_t until_ns);

// Returns whether it is the first that lies untaken.
bool mailbox_post(Mailbox *mailbox, Event *event);
// If it returns true, the finishing of that frame will end a wait.
bool mailbox_has_frame_out(Mailbox *mailbox);

void mailbox_count_ticks(Mailbox *mailbox, int64_t ticks, int64_t tick_ns, int64_t late_ns);
void mailbox_set_sizes(Mailbox *mailbox, size_t world_bytes, size_t store_bytes);
