// The mirror: the hub's copy of every watched chunk.
#include "hub/mirror.h"

#include "base/memory.h"
#include "system/limits.h"

#include <stdlib.h>

typedef struct MirrorZone {
    int64_t changed_in; // the newest frame among its versions
    uint64_t gone;      // a bit for each slot whose version is empty
    int version_count;
    ChunkVersion *versions[ZONE_CHUNKS];
} MirrorZone;

// Versions

ChunkVersion *version_hold(ChunkVersion *version) {
    version->holders++;
    return version;
}

void version_release(ChunkVersion *version) {
    if (!version || --version->holders > 0)
        return;
    for (int form = 0; form < FORM_COUNT; form++) {
        version->mirror->text_bytes -= version->texts[form].capacity;
        buffer_free(&version->texts[form]);
    }
    version->mirror->version_count--;
    free(version->image);
    free(version->before);
    free(version);
}

static size_t image_bytes(const Chunk *image) {
    return image ? chunk_size(image) : 0;
}

const Buffer *version_text(ChunkVersion *version, ChunkForm form, Buffer *scratch, int *encoded) {
    Buffer *kept = &version->texts[form];
    if (kept->data)
        return kept;

    buffer_truncate(scratch, 0);
    frame_text_chunk(scratch, form, version->position, version->before, version->image);
    ++*encoded;
    if (version->mirror->text_bytes + scratch->length >= MAX_CACHED_TEXT_BYTES)
        return scratch;
    buffer_append(kept, scratch->data, scratch->length);
    version->mirror->text_bytes += kept->capacity;
    return kept;
}

// The image of a version that is leaving the mirror: its own, unless a message still needs that.
static Chunk *inherit_image(ChunkVersion *old) {
    Chunk *image = old->image;
    if (image && old->holders > 1)
        return memory_copy(image, chunk_size(image));
    old->image = NULL;
    return image;
}

// Taking frames

void mirror_init(Mirror *mirror) {
    *mirror = (Mirror){.zones = map_make(sizeof(ZoneKey))};
}

void mirror_free(Mirror *mirror) {
    MirrorZone *zone;
    for (size_t at = 0; (zone = map_next(&mirror->zones, &at));)
        for (int slot = 0; slot < ZONE_CHUNKS; slot++)
            version_release(zone->versions[slot]);
    map_free_with_values(&mirror->zones);
}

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

    ChunkVersion *version = memory_alloc(sizeof *version);
    *version = (ChunkVersion){
        .holders = 1,
        .mirror = mirror,
        .position = zone_chunk(chunk->zone.position, chunk->slot),
        .image = chunk->image,
        .before = old ? inherit_image(old) : NULL,
        .since = mirror->newest.frame,
        .before_since = old ? old->since : 0,
        .since_ns = now_ns,
    };
    version->bytes =
        (uint32_t)(sizeof *version + image_bytes(version->image) + image_bytes(version->before));
    chunk->image = NULL;
    mirror->version_count++;

    uint64_t bit = UINT64_C(1) << chunk->slot;
    if (zone->gone & bit) {
        zone->gone &= ~bit;
        mirror->gone_count--;
    } else if (!version->image) {
        zone->gone |= bit;
        mirror->gone_count++;
    }
    mirror->live_count += (version->image != NULL) - (version->before != NULL);
    zone->version_count += !old;
    zone->versions[chunk->slot] = version;
    zone->changed_in = mirror->newest.frame;
    version_release(old);
}

static Moment moment_after(const Moment *last, const Frame *frame) {
    return (Moment){frame->number, last->frame, frame->epoch, frame->generation, frame->population};
}

void mirror_apply(Mirror *mirror, Frame *frame, int64_t now_ns) {
    if (mirror->gone_count > MAX_GONE_CHUNKS)
        mirror_forget_gone(mirror, now_ns);
    mirror->newest = moment_after(&mirror->newest, frame);
    if (frame->covers_far)
        mirror->far = moment_after(&mirror->far, frame);
    mirror->watched_zones = frame->watched_zones;
    for (size_t i = 0; i < frame->chunk_count; i++)
        apply_chunk(mirror, &frame->chunks[i], now_ns);
}

typedef struct Forgetting {
    Mirror *mirror;
    int64_t until_ns;
} Forgetting;

// Returns true, having freed the zone, if nothing is left in it.
static bool forget_in_zone(void *value, void *context) {
    MirrorZone *zone = value;
    const Forgetting *forgetting = context;
    Mirror *mirror = forgetting->mirror;
    for (uint64_t gone = zone->gone; gone; gone &= gone - 1) {
        int slot = __builtin_ctzll(gone);
        ChunkVersion *version = zone->versions[slot];
        if (version->since_ns > forgetting->until_ns)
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

void mirror_forget_gone(Mirror *mirror, int64_t until_ns) {
    if (mirror->gone_count > 0)
        map_remove_if(&mirror->zones, forget_in_zone, &(Forgetting){mirror, until_ns});
}

// Reading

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
