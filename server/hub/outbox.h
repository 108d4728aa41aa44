// An outbox: what waits to be sent to one connection, frames apart.
#pragma once

#include "hub/feed.h"

typedef struct Letter Letter;
typedef STAILQ_HEAD(Letters, Letter) Letters;

typedef struct Outbox {
    Letters ready;
    Letters held;   // acks that wait for a frame
    Letter *status; // the last one among the ready
    size_t count;
    size_t bytes;
} Outbox;

void outbox_init(Outbox *outbox);
void outbox_clear(Outbox *outbox);

// Each of these adds a hold of its own on the text.
void outbox_add(Outbox *outbox, SharedText *text);
// It stays until the feed has reached the mark.
void outbox_add_after(Outbox *outbox, SharedText *text, FeedMark mark);
// For a client that is behind, it takes the place of the last status.
void outbox_add_status(Outbox *outbox, SharedText *text);

// The next text that may go, or NULL.
const SharedText *outbox_peek(const Outbox *outbox, const Feed *feed);
// Removes that text, and hands the outbox's hold on it to the caller.
SharedText *outbox_take(Outbox *outbox);
