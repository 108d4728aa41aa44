// A subscription: the server's end of one relay's replica of one board.
//
// It counts the zones that the relay's viewers watch, and sends each of them once, from the
// server's mirror. Like a feed it has no queue: when the relay has finished one frame, the next is
// made from the newest. So a slow relay only skips frames.
#pragma once

#include "link/link.h"
#include "view/audience.h"

typedef struct Subscription Subscription;

// The link and the audience outlive it.
Subscription *subscription_create(Link *link, int64_t replica, Audience *audience);
// Takes NULL too.
void subscription_destroy(Subscription *self);

// The board watches this view for the connection, in place of its last, from that frame on.
void subscription_watch(Subscription *self, int64_t connection, View view, int64_t from_frame);
// Call it before sending a status, which no frame of an older epoch may follow.
void subscription_send_epoch(Subscription *self);
void subscription_note_frame_done(Subscription *self, int64_t frame);
