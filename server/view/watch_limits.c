// The limits on views.
#include "view/watch_limits.h"

#include "channel/frame.h"
#include "life/world.h"
#include "system/limits.h"

#include <inttypes.h>

bool watch_view_of(const Request *pan, View *view, Error *error) {
    *view = (View){(int)pan->level, rect_coarsen(pan->area, CHUNK_SHIFT + (int)pan->level)};
    bool packed = pan->encoding == ENCODING_PACKED;
    int64_t limit = packed ? MAX_PACKED_VIEW_PIXELS : MAX_CELLS_VIEW_AREA;
    Rect pixels = rect_refine(view->positions, CHUNK_SHIFT);
    if (rect_is_empty(pixels) || pixels.w <= limit / pixels.h)
        return true;
    return error_set(
        error, ERROR_TOO_LARGE,
        "the view is %" PRId64 " x %" PRId64 " once widened, and the limit is %" PRId64 " %s",
        pixels.w, pixels.h, limit,
        packed ? "pixels; ask for a higher level" : "cells; the packed encoding allows more");
}

static bool is_between(int64_t value, int64_t low, int64_t high) {
    return value >= low && value <= high;
}

bool watch_view_is_possible(View view) {
    Rect chunks = view.positions;
    int64_t most = MAX_PACKED_VIEW_PIXELS / CHUNK_SIDE / CHUNK_SIDE;
    return is_between(view.level, 0, WORLD_MAX_LEVEL) && is_between(chunks.w, 0, most) &&
           is_between(chunks.h, 0, most) && chunks.w * chunks.h <= most &&
           is_between(chunks.x, -LARGEST_WHOLE_NUMBER, LARGEST_WHOLE_NUMBER) &&
           is_between(chunks.y, -LARGEST_WHOLE_NUMBER, LARGEST_WHOLE_NUMBER);
}

int64_t watch_zone_count(View view) {
    Rect zones = rect_coarsen(view.positions, ZONE_SHIFT);
    return zones.w * zones.h;
}

// A small view is always granted, and counts for nothing.
static int64_t counted_zones(View view) {
    return view.positions.w * view.positions.h > SMALL_VIEW_CHUNKS ? watch_zone_count(view) : 0;
}

static bool refuse(Error *error, const char *cause) {
    return error_rate_limited(error, BUSY_RETRY_NS, cause);
}

bool watch_limits_check(WatchLimits limits, Address address, WatchShare share, View view,
                        Error *error) {
    const ViewUsage *usage = limits.usage;
    int64_t zones = counted_zones(view);
    if (zones == 0)
        return true;
    if (usage->live_chunks > MAX_WATCHED_CHUNKS || usage->watched_zones > MAX_WATCHED_ZONES)
        return refuse(error, "too much of the board is being watched for so large a view");
    // Views that have yet to be shown count as full, or a rush of them would all be let in.
    if (usage->live_chunks + usage->unshown_zones * ZONE_CHUNKS > MAX_WATCHED_CHUNKS / 2 &&
        !limiter_has_room(limits.limiter, GAUGE_WATCHED_ZONES, address, zones - share.zones))
        return refuse(error, "your address watches too much of the board for so large a view");
    return zones <= THIN_VIEW_ZONES || share.is_thin ||
           (usage->thin_views < MAX_THIN_VIEWS &&
            limiter_has_room(limits.limiter, GAUGE_THIN_VIEWS, address, 1)) ||
           refuse(error, "too many views are so long and thin");
}

void watch_limits_count(WatchLimits limits, Address address, WatchShare *share, View asked,
                        View watched, bool is_shown) {
    int64_t zones = number_max(counted_zones(asked), counted_zones(watched));
    WatchShare now = {zones, is_shown ? 0 : zones, zones > THIN_VIEW_ZONES};
    limiter_hold(limits.limiter, GAUGE_WATCHED_ZONES, address, now.zones - share->zones);
    limiter_hold(limits.limiter, GAUGE_THIN_VIEWS, address, now.is_thin - share->is_thin);
    limits.usage->unshown_zones += now.unshown_zones - share->unshown_zones;
    limits.usage->thin_views += now.is_thin - share->is_thin;
    *share = now;
}
