// A FrameHeader, and for each chunk a ChunkHeader and then the named rows of each of its planes.
#include "relay/frame_codec.h"

#include "base/memory.h"
#include "life/world.h"
#include "view/watch_limits.h"

#include <string.h>

enum {
    MAX_PLANES = 1 + COLOR_BITS + AGE_BITS
};

typedef struct FrameHeader {
    int64_t number, epoch, generation, population;
    uint64_t watched_zones, covers_far, chunk_count;
} FrameHeader;

typedef struct ChunkHeader {
    ZoneKey zone;
    uint64_t rows; // a bit for each that has live cells
    uint8_t slot, has_image, mixed, color;
    uint32_t age_bits;
} ChunkHeader;

// Returns how many the chunk uses.
static size_t list_planes(Chunk *chunk, Bitmap *planes[MAX_PLANES]) {
    size_t count = 0;
    planes[count++] = &chunk->alive;
    for (int bit = 0; chunk->mixed && bit < COLOR_BITS; bit++)
        planes[count++] = &chunk->planes[bit];
    for (int bit = 0; bit < chunk->age_bits; bit++)
        planes[count++] = &chunk->ages[bit];
    return count;
}

static void encode_chunk(const FrameChunk *chunk, Link *link, uint64_t mark) {
    Chunk *image = chunk->image;
    ChunkHeader header = {.zone = chunk->zone, .slot = (uint8_t)chunk->slot};
    uint64_t words[MAX_PLANES * CHUNK_SIDE];
    size_t word_count = 0;
    if (image) {
        header.has_image = true;
        header.mixed = image->mixed;
        header.color = image->color;
        header.age_bits = image->age_bits;
        for (int y = 0; y < CHUNK_SIDE; y++)
            header.rows |= (uint64_t)(image->alive.rows[y] != 0) << y;
        Bitmap *planes[MAX_PLANES];
        for (size_t i = 0, count = list_planes(image, planes); i < count; i++)
            for (uint64_t rows = header.rows; rows; rows &= rows - 1)
                words[word_count++] = planes[i]->rows[__builtin_ctzll(rows)];
    }
    link_extend(link, mark, &header, sizeof header);
    link_extend(link, mark, words, word_count * sizeof *words);
}

void frame_encode(const Frame *frame, Link *link, uint64_t mark) {
    FrameHeader header = {frame->number,     frame->epoch,         frame->generation,
                          frame->population, frame->watched_zones, frame->covers_far,
                          frame->chunk_count};
    link_extend(link, mark, &header, sizeof header);
    for (size_t i = 0; i < frame->chunk_count; i++)
        encode_chunk(&frame->chunks[i], link, mark);
}

static bool is_possible(ZoneKey zone) {
    return zone.level >= 0 && zone.level <= WORLD_MAX_LEVEL &&
           watch_view_is_possible(
               (View){(int)zone.level, {zone.position.x, zone.position.y, 1, 1}});
}

static bool decode_chunk(Record *record, FrameChunk *chunk) {
    ChunkHeader header;
    if (!record_take(record, &header, sizeof header) || header.slot >= ZONE_CHUNKS ||
        header.age_bits > AGE_BITS || !is_possible(header.zone))
        return false;
    *chunk = (FrameChunk){header.zone, header.slot, NULL};
    if (!header.has_image)
        return true;

    Chunk image;
    image.mixed = header.mixed;
    image.color = header.color & (COLOR_COUNT - 1);
    image.age_bits = (uint8_t)header.age_bits;
    Bitmap *planes[MAX_PLANES];
    for (size_t i = 0, count = list_planes(&image, planes); i < count; i++) {
        memset(planes[i], 0, sizeof(Bitmap));
        for (uint64_t rows = header.rows; rows; rows &= rows - 1)
            if (!record_take(record, &planes[i]->rows[__builtin_ctzll(rows)], sizeof(uint64_t)))
                return false;
    }
    chunk->image = memory_copy(&image, chunk_size(&image));
    return true;
}

static bool is_count(int64_t number) {
    return number >= 0 && number <= LARGEST_WHOLE_NUMBER;
}

Frame *frame_decode(Record *record) {
    FrameHeader header;
    if (!record_take(record, &header, sizeof header) || !is_count(header.number) ||
        !is_count((int64_t)header.watched_zones))
        return NULL;
    Frame *frame = memory_alloc(sizeof *frame);
    *frame = (Frame){.number = header.number,
                     .epoch = header.epoch,
                     .generation = header.generation,
                     .population = header.population,
                     .watched_zones = header.watched_zones,
                     .covers_far = header.covers_far};
    for (size_t capacity = 0; frame->chunk_count < header.chunk_count; frame->chunk_count++) {
        frame->chunks =
            memory_reserve(frame->chunks, &capacity, frame->chunk_count + 1, sizeof(FrameChunk));
        if (!decode_chunk(record, &frame->chunks[frame->chunk_count])) {
            frame_destroy(frame);
            return NULL;
        }
    }
    return frame;
}
