// An outbox: the texts that wait to be sent to one connection.
#pragma once

#include "view/feed.h"

#include <sys/queue.h>

typedef struct Queued Queued;
typedef STAILQ_HEAD(QueuedList, Queued) QueuedList;

// It is part of its sender, since every wake reads it. Others may read `count` and `bytes`.
typedef struct Outbox {
    size_t count;
    size_t bytes;
    QueuedList ready;
    QueuedList held; // acks that wait for a frame
    Queued *status;  // the last one among the ready
} Outbox;

void outbox_init(Outbox *outbox);
void outbox_clear(Outbox *outbox);

// These two add a hold of their own on the text.

// It stays until the feed has reached the mark.
void outbox_add(Outbox *outbox, SharedText *text, FeedMark mark);
// For a client that is behind, it takes the place of the last status.
void outbox_add_status(Outbox *outbox, SharedText *text);

// Whether there is a text that may go.
bool outbox_has_text(const Outbox *outbox, const Feed *feed);
// Removes that text, and hands the outbox's hold on it to the caller.
SharedText *outbox_take(Outbox *outbox);
