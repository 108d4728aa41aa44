// The mirror's zones of chunks.
#include "view/mirror.h"

#include "base/map.h"
#include "base/memory.h"
#include "system/limits.h"

#include <stdlib.h>

typedef struct MirrorZone {
    int64_t changed_in; // the newest frame among its versions
    uint64_t gone;      // a bit for each slot whose version is empty
    int version_count;
    ChunkVersion *versions[ZONE_CHUNKS];
} MirrorZone;

struct Mirror {
    Moment near, far; // level 0 is as of the one, and the other levels as of the other
    int64_t horizon;
    Map zones;
    size_t gone_count;
    int64_t sweep_ns;

    ViewUsage *usage;
    int64_t watched_zones; // its part of the usage
};

Mirror *mirror_create(ViewUsage *usage) {
    Mirror *mirror = memory_alloc(sizeof *mirror);
    *mirror = (Mirror){.zones = map_make(sizeof(ZoneKey)), .usage = usage};
    return mirror;
}

void mirror_destroy(Mirror *mirror) {
    MirrorZone *zone;
    for (size_t at = 0; (zone = map_next(&mirror->zones, &at));) {
        mirror->usage->live_chunks -= zone->version_count - __builtin_popcountll(zone->gone);
        for (int slot = 0; slot < ZONE_CHUNKS; slot++)
            version_release(zone->versions[slot]);
    }
    mirror->usage->watched_zones -= mirror->watched_zones;
    map_free_with_values(&mirror->zones);
    free(mirror);
}

// Forgetting the chunks that have gone

typedef struct Sweep {
    Mirror *mirror;
    int64_t until_ns;
} Sweep;

// Returns true, having freed the zone, if nothing is left in it.
static bool forget_in_zone(void *value, void *context) {
    MirrorZone *zone = value;
    const Sweep *sweep = context;
    Mirror *mirror = sweep->mirror;
    for (uint64_t gone = zone->gone; gone; gone &= gone - 1) {
        int slot = __builtin_ctzll(gone);
        ChunkVersion *version = zone->versions[slot];
        if (version->since_ns > sweep->until_ns)
            continue;
        mirror->horizon = number_max(mirror->horizon, version->since);
        mirror->gone_count--;
        zone->gone &= ~(UINT64_C(1) << slot);
        zone->versions[slot] = NULL;
        zone->version_count--;
        version_release(version);
    }
    if (zone->version_count > 0)
        return false;
    free(zone);
    return true;
}

static void forget_gone(Mirror *mirror, int64_t until_ns) {
    map_remove_if(&mirror->zones, forget_in_zone, &(Sweep){mirror, until_ns});
}

void mirror_work(Mirror *mirror, int64_t now_ns) {
    if (now_ns < mirror_deadline_ns(mirror))
        return;
    mirror->sweep_ns = now_ns + SWEEP_INTERVAL_NS;
    forget_gone(mirror, now_ns - MAX_DIFF_AGE_NS);
}

int64_t mirror_deadline_ns(const Mirror *mirror) {
    return mirror->gone_count > 0 ? mirror->sweep_ns : NEVER_NS;
}

// Taking frames

static bool same_image(const Chunk *a, const Chunk *b) {
    return a && b ? chunk_equal(a, b) : a == b;
}

static void apply_chunk(Mirror *mirror, FrameChunk *chunk, int64_t now_ns) {
    MirrorZone *zone = map_get(&mirror->zones, &chunk->zone);
    ChunkVersion *old = zone ? zone->versions[chunk->slot] : NULL;
    if (same_image(old ? old->image : NULL, chunk->image))
        return;
    if (!zone) {
        zone = memory_alloc(sizeof *zone);
        map_put(&mirror->zones, &chunk->zone, zone);
    }

    zone->version_count += !old;
    ChunkVersion *version =
        version_create(old, chunk->image, zone_chunk(chunk->zone.position, chunk->slot),
                       mirror->near.frame, now_ns, mirror->usage);
    chunk->image = NULL;

    uint64_t bit = UINT64_C(1) << chunk->slot;
    if (zone->gone & bit) {
        zone->gone &= ~bit;
        mirror->gone_count--;
    } else if (!version->image) {
        zone->gone |= bit;
        mirror->gone_count++;
    }
    mirror->usage->live_chunks += (version->image != NULL) - (version->before != NULL);
    zone->versions[chunk->slot] = version;
    zone->changed_in = mirror->near.frame;
}

static Moment moment_after(const Moment *last, const Frame *frame) {
    return (Moment){frame->number, last->frame, frame->epoch, frame->generation, frame->population};
}

void mirror_apply(Mirror *mirror, Frame *frame, int64_t now_ns) {
    if (mirror->gone_count > MAX_GONE_CHUNKS)
        forget_gone(mirror, now_ns);
    mirror->near = moment_after(&mirror->near, frame);
    if (frame->covers_far)
        mirror->far = moment_after(&mirror->far, frame);
    mirror->usage->watched_zones += (int64_t)frame->watched_zones - mirror->watched_zones;
    mirror->watched_zones = (int64_t)frame->watched_zones;
    for (size_t i = 0; i < frame->chunk_count; i++)
        apply_chunk(mirror, &frame->chunks[i], now_ns);
}

// Reading

const Moment *mirror_moment(const Mirror *mirror, int level) {
    return level == 0 ? &mirror->near : &mirror->far;
}

int64_t mirror_horizon(const Mirror *mirror) {
    return mirror->horizon;
}

static const MirrorZone *find_changed(const Mirror *mirror, ZoneKey key, int64_t after_frame) {
    const MirrorZone *zone = map_get(&mirror->zones, &key);
    return zone && zone->changed_in > after_frame ? zone : NULL;
}

bool mirror_has_changed(const Mirror *mirror, View view, int64_t after_frame) {
    Rect zones = rect_coarsen(view.positions, ZONE_SHIFT);
    for (int64_t y = zones.y; y < zones.y + zones.h; y++)
        for (int64_t x = zones.x; x < zones.x + zones.w; x++)
            if (find_changed(mirror, (ZoneKey){view.level, {x, y}}, after_frame))
                return true;
    return false;
}

static void visit_zone(const MirrorZone *zone, Rect positions, int64_t after_frame,
                       VersionVisitor *visit, void *context) {
    for (int64_t y = positions.y; y < positions.y + positions.h; y++) {
        for (int64_t x = positions.x; x < positions.x + positions.w; x++) {
            ChunkVersion *version = zone->versions[zone_slot((Point){x, y})];
            if (version && version->since > after_frame)
                visit(context, version);
        }
    }
}

void mirror_visit(const Mirror *mirror, View view, int64_t after_frame, VersionVisitor *visit,
                  void *context) {
    Rect zones = rect_coarsen(view.positions, ZONE_SHIFT);
    for (int64_t y = zones.y; y < zones.y + zones.h; y++) {
        for (int64_t x = zones.x; x < zones.x + zones.w; x++) {
            const MirrorZone *zone =
                find_changed(mirror, (ZoneKey){view.level, {x, y}}, after_frame);
            Rect whole = rect_refine((Rect){x, y, 1, 1}, ZONE_SHIFT);
            if (zone)
                visit_zone(zone, rect_intersect(whole, view.positions), after_frame, visit,
                           context);
        }
    }
}

// As a source of frames

typedef struct SourceVisit {
    ChunkVisitor *visit;
    void *visitor;
} SourceVisit;

static void visit_if_live(void *context, ChunkVersion *version) {
    const SourceVisit *visit = context;
    if (version->image)
        visit->visit(visit->visitor, version->position, (uint64_t)version->since);
}

static void visit_live(void *mirror, int level, Rect positions, ChunkVisitor *visit,
                       void *visitor) {
    mirror_visit(mirror, (View){level, positions}, 0, visit_if_live,
                 &(SourceVisit){visit, visitor});
}

static Chunk *copy_image(void *mirror, int level, Point position) {
    ZoneKey key = {level, {position.x >> ZONE_SHIFT, position.y >> ZONE_SHIFT}};
    const MirrorZone *zone = map_get(&((const Mirror *)mirror)->zones, &key);
    const Chunk *image = zone->versions[zone_slot(position)]->image;
    return memory_copy(image, chunk_size(image));
}

ChunkSource mirror_source(const Mirror *mirror) {
    return (ChunkSource){.context = (void *)mirror, .visit = visit_live, .copy = copy_image};
}
