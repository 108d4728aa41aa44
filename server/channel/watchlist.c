// Counting the watchers of each zone, and scanning the zones for a frame.
//
// A frame costs one visit to each watched zone, however many watch it, and a copy of each chunk
// whose stamp has changed. Comparing and encoding are left to the room, off the board's thread.
#include "channel/watchlist.h"

#include "base/map.h"
#include "base/memory.h"

#include <stdlib.h>

typedef struct WatchedZone {
    ZoneKey key;
    int64_t watchers;
    uint64_t published; // a bit for each slot whose last published image had live cells
    uint64_t stamps[ZONE_CHUNKS];
} WatchedZone;

typedef struct Zones {
    Map by_key;            // ZoneKey -> WatchedZone
    int64_t source_number; // that their stamps are from
} Zones;

struct Watchlist {
    Map views; // connection -> View
    Zones near, far;
};

// A frame being made, at one of its zones.
typedef struct Scan {
    const ChunkSource *source;
    bool has_stamps;
    Frame *frame;
    size_t capacity;
    WatchedZone *zone;
    uint64_t seen;
} Scan;

Watchlist *watchlist_create(void) {
    Watchlist *watchlist = memory_alloc(sizeof *watchlist);
    watchlist->views = map_make(sizeof(int64_t));
    watchlist->near.by_key = map_make(sizeof(ZoneKey));
    watchlist->far.by_key = map_make(sizeof(ZoneKey));
    return watchlist;
}

void watchlist_destroy(Watchlist *watchlist) {
    map_free_with_values(&watchlist->views);
    map_free_with_values(&watchlist->near.by_key);
    map_free_with_values(&watchlist->far.by_key);
    free(watchlist);
}

static void add_watchers(Watchlist *watchlist, View view, int change) {
    Map *by_key = view.level == 0 ? &watchlist->near.by_key : &watchlist->far.by_key;
    Rect zones = rect_coarsen(view.positions, ZONE_SHIFT);
    for (int64_t y = zones.y; y < zones.y + zones.h; y++) {
        for (int64_t x = zones.x; x < zones.x + zones.w; x++) {
            ZoneKey key = {view.level, {x, y}};
            WatchedZone *zone = map_get(by_key, &key);
            if (!zone) {
                zone = memory_alloc(sizeof *zone);
                zone->key = key;
                map_put(by_key, &key, zone);
            }
            zone->watchers += change;
        }
    }
}

void watchlist_watch(Watchlist *watchlist, int64_t connection, View view) {
    View *old = map_remove(&watchlist->views, &connection);
    if (old)
        add_watchers(watchlist, *old, -1);
    free(old);
    if (rect_is_empty(view.positions))
        return;
    add_watchers(watchlist, view, +1);
    map_put(&watchlist->views, &connection, memory_copy(&view, sizeof view));
}

bool watchlist_has_near_views(const Watchlist *watchlist) {
    return watchlist->near.by_key.count > 0;
}

bool watchlist_has_far_views(const Watchlist *watchlist) {
    return watchlist->far.by_key.count > 0;
}

static void add_chunk(Scan *scan, int slot, Chunk *image) {
    Frame *frame = scan->frame;
    frame->chunks = memory_reserve(frame->chunks, &scan->capacity, frame->chunk_count + 1,
                                   sizeof *frame->chunks);
    frame->chunks[frame->chunk_count++] = (FrameChunk){scan->zone->key, slot, image};
}

static bool scan_chunk(void *context, Point position, uint64_t stamp) {
    Scan *scan = context;
    WatchedZone *zone = scan->zone;
    int slot = zone_slot(position);
    scan->seen |= UINT64_C(1) << slot;
    if (scan->has_stamps && zone->published >> slot & 1 && zone->stamps[slot] == stamp)
        return true;

    zone->stamps[slot] = stamp;
    add_chunk(scan, slot,
              scan->source->copy(scan->source->context, (int)zone->key.level, position));
    return true;
}

// Returns true, having freed the zone, if nobody watches it any more.
static bool scan_zone(void *value, void *context) {
    WatchedZone *zone = value;
    Scan *scan = context;
    scan->zone = zone;
    scan->seen = 0;
    if (zone->watchers) {
        Rect one = {zone->key.position.x, zone->key.position.y, 1, 1};
        scan->source->visit(scan->source->context, (int)zone->key.level,
                            rect_refine(one, ZONE_SHIFT), scan_chunk, scan);
    }
    for (uint64_t gone = zone->published & ~scan->seen; gone; gone &= gone - 1)
        add_chunk(scan, __builtin_ctzll(gone), NULL);
    zone->published = scan->seen;

    if (zone->watchers)
        return false;
    free(zone);
    return true;
}

static void scan_zones(Watchlist *watchlist, Zones *zones, const ChunkSource *source,
                       Frame *frame) {
    Scan scan = {.source = source,
                 .has_stamps = source->number == zones->source_number,
                 .frame = frame,
                 .capacity = frame->chunk_count};
    map_remove_if(&zones->by_key, scan_zone, &scan);
    zones->source_number = source->number;
    frame->watched_zones = watchlist->near.by_key.count + watchlist->far.by_key.count;
}

void watchlist_add_near_views(Watchlist *watchlist, const ChunkSource *source, Frame *frame) {
    scan_zones(watchlist, &watchlist->near, source, frame);
}

void watchlist_add_far_views(Watchlist *watchlist, const ChunkSource *source, Frame *frame) {
    scan_zones(watchlist, &watchlist->far, source, frame);
    frame->covers_far = true;
}
