// The publisher: knows what is watched, and makes frames of it.
//
// A frame costs one visit to each watched zone, however many watch it, and a copy of each chunk
// whose stamp has changed. Comparing and encoding are left to the hub, off the board's thread.
#include "board/publisher.h"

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
    Map by_key;           // ZoneKey -> WatchedZone
    int64_t world_number; // that their stamps are from
} Zones;

struct Publisher {
    Map views; // connection -> View
    Zones near, far;
    int64_t frame_number;
};

// A frame being made, at one of its zones.
typedef struct Survey {
    World *world;
    bool same_world; // stamps mean nothing from one world to the next
    Frame *frame;
    size_t capacity;
    WatchedZone *zone;
    uint64_t seen;
} Survey;

Publisher *publisher_create(void) {
    Publisher *publisher = memory_alloc(sizeof *publisher);
    publisher->views = map_make(sizeof(int64_t));
    publisher->near.by_key = map_make(sizeof(ZoneKey));
    publisher->far.by_key = map_make(sizeof(ZoneKey));
    return publisher;
}

void publisher_destroy(Publisher *publisher) {
    map_free_with_values(&publisher->views);
    map_free_with_values(&publisher->near.by_key);
    map_free_with_values(&publisher->far.by_key);
    free(publisher);
}

static void add_watchers(Publisher *publisher, View view, int change) {
    Map *by_key = view.level == 0 ? &publisher->near.by_key : &publisher->far.by_key;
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

void publisher_watch(Publisher *publisher, int64_t connection, View view) {
    View *old = map_remove(&publisher->views, &connection);
    if (old)
        add_watchers(publisher, *old, -1);
    free(old);
    if (rect_is_empty(view.positions))
        return;
    add_watchers(publisher, view, +1);
    map_put(&publisher->views, &connection, memory_copy(&view, sizeof view));
}

int64_t publisher_frame_number(const Publisher *publisher) {
    return publisher->frame_number;
}

bool publisher_has_near_views(const Publisher *publisher) {
    return publisher->near.by_key.count > 0;
}

static void add_chunk(Survey *survey, int slot, Chunk *image) {
    Frame *frame = survey->frame;
    frame->chunks = memory_reserve(frame->chunks, &survey->capacity, frame->chunk_count + 1,
                                   sizeof *frame->chunks);
    frame->chunks[frame->chunk_count++] = (FrameChunk){survey->zone->key, slot, image};
}

static bool survey_chunk(void *context, Point position, uint64_t stamp) {
    Survey *survey = context;
    WatchedZone *zone = survey->zone;
    int slot = zone_slot(position);
    survey->seen |= UINT64_C(1) << slot;
    if (survey->same_world && zone->published >> slot & 1 && zone->stamps[slot] == stamp)
        return true;

    Chunk image;
    world_read_chunk(survey->world, (int)zone->key.level, position, &image);
    zone->stamps[slot] = stamp;
    add_chunk(survey, slot, memory_copy(&image, chunk_size(&image)));
    return true;
}

// Returns true, having freed the zone, if nobody watches it any more.
static bool survey_zone(void *value, void *context) {
    WatchedZone *zone = value;
    Survey *survey = context;
    survey->zone = zone;
    survey->seen = 0;
    if (zone->watchers) {
        Rect one = {zone->key.position.x, zone->key.position.y, 1, 1};
        world_visit_chunks(survey->world, (int)zone->key.level, rect_refine(one, ZONE_SHIFT),
                           survey_chunk, survey);
    }
    for (uint64_t gone = zone->published & ~survey->seen; gone; gone &= gone - 1)
        add_chunk(survey, __builtin_ctzll(gone), NULL);
    zone->published = survey->seen;

    if (zone->watchers)
        return false;
    free(zone);
    return true;
}

static void survey_zones(Publisher *publisher, Zones *zones, World *world, int64_t world_number,
                         Frame *frame) {
    Survey survey = {.world = world,
                     .same_world = world_number == zones->world_number,
                     .frame = frame,
                     .capacity = frame->chunk_count};
    map_remove_if(&zones->by_key, survey_zone, &survey);
    zones->world_number = world_number;
    frame->watched_zones = publisher->near.by_key.count + publisher->far.by_key.count;
}

Frame *publisher_make_frame(Publisher *publisher, World *world, int64_t world_number) {
    Frame *frame = memory_alloc(sizeof *frame);
    frame->number = ++publisher->frame_number;
    frame->generation = world_generation(world);
    frame->population = world_population(world);
    survey_zones(publisher, &publisher->near, world, world_number, frame);
    return frame;
}

void publisher_add_far_views(Publisher *publisher, World *world, Frame *frame) {
    survey_zones(publisher, &publisher->far, world, publisher->near.world_number, frame);
    frame->covers_far = true;
}

void frame_destroy(Frame *frame) {
    if (!frame)
        return;
    for (size_t i = 0; i < frame->chunk_count; i++)
        free(frame->chunks[i].image);
    free(frame->chunks);
    free(frame);
}
