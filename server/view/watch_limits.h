// How much may be watched: in one view, by one address, and in all.
#pragma once

#include "protocol/request.h"
#include "system/limiter.h"
#include "view/usage.h"

// What one feed counts for. Starts as {0}.
typedef struct WatchShare {
    int64_t zones, unshown_zones;
    bool is_thin;
} WatchShare;

typedef struct WatchLimits {
    Limiter *limiter;
    ViewUsage *usage;
} WatchLimits;

// The view that a pan asks for, if it is not too large by itself.
bool watch_view_of(const Request *pan, View *view, Error *error);
// Whether some pan could have asked for it.
bool watch_view_is_possible(View view);
// What watching it costs the board in each frame, whether or not anything lives there.
int64_t watch_zone_count(View view);

// Fails with ERROR_RATE_LIMITED unless there is room for the view in place of that share.
bool watch_limits_check(WatchLimits limits, Address address, WatchShare share, View view,
                        Error *error);
// Makes the share that of a feed with these two views.
void watch_limits_count(WatchLimits limits, Address address, WatchShare *share, View asked,
                        View watched, bool is_shown);
