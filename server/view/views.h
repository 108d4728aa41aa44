// What all the feeds of one board share: the mirror, presence, and their timers.
#pragma once

#include "view/mirror.h"
#include "view/presence.h"
#include "view/watch_limits.h"

typedef struct Views Views;

typedef struct ViewsConfig {
    Clock clock;
    WatchLimits limits;
    size_t max_bandwidth; // of which presence takes a part; 0 for no limit
} ViewsConfig;

Views *views_create(const ViewsConfig *config);
// It has no feeds by now.
void views_destroy(Views *views);

const ViewsConfig *views_config(const Views *views);
const Mirror *views_mirror(const Views *views);
Presence *views_presence(const Views *views);
void views_count_feeds(Views *views, int change);

// That of the newest status. Frames of another are held back.
int64_t views_epoch(const Views *views);
void views_set_epoch(Views *views, int64_t epoch);

// Takes the images that it needs out of the frame. `seq` is the board's.
void views_take_frame(Views *views, Frame *frame, int64_t seq);
// As of the newest frame.
int64_t views_seq(const Views *views);

// Does what is due, and returns whether every feed may now have news.
bool views_work(Views *views);
int64_t views_deadline_ns(const Views *views);

// Suspending views.
//
// Copying a wide, busy view makes every frame late for everyone, and is wasted on a client that is
// still being sent an earlier one. So such a view goes unwatched, and gets a snapshot when its
// client is ready. That takes a costly frame too, so suspended views resume together, and the more
// rarely the larger the crowd.

bool view_is_wide(View view);
// Whether the newest frame was costly, and that view a part of the reason.
bool views_is_costly(const Views *views, View view);
void views_note_suspension(Views *views);
// Whether suspended views may be watched again.
bool views_may_resume(const Views *views);
