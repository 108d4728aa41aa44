// An audience: all in this process who watch one board, and the rounds in which they are woken.
//
// News goes round the feeds a few at a time, so that requests are read and answered in between, and
// each is still in the cache when it is written to.
#pragma once

#include "system/wakeup.h"
#include "view/feed.h"

#include <sys/queue.h>

typedef struct Audience Audience;

Audience *audience_create(const ViewsConfig *config);
// It is empty by now.
void audience_destroy(Audience *audience);
Views *audience_views(const Audience *audience);

// `wake` is called whenever the feed may have news. Returns its place, by which it is removed.
size_t audience_add_feed(Audience *audience, Feed *feed, Notify wake);
void audience_remove_feed(Audience *audience, size_t place);

// Someone who watches for another process, and so is woken before any feed. It may remove itself
// then.
typedef struct Subscriber {
    Notify wake;
    LIST_ENTRY(Subscriber) link;
} Subscriber;

void audience_add_subscriber(Audience *audience, Subscriber *subscriber);
void audience_remove_subscriber(Subscriber *subscriber);

// As views_take_frame(), and begins a round.
void audience_take_frame(Audience *audience, Frame *frame, int64_t seq);
// Does what is due. Returns the number of a frame whose round has just ended, or else 0. The next
// frame must wait for that, so that when time is short all lose frames alike.
int64_t audience_work(Audience *audience);
int64_t audience_deadline_ns(const Audience *audience);
