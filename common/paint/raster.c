// Painting chunks into a raster, and magnifying its rows.
#include "paint/raster.h"

#include "base/memory.h"
#include "cells/thumbnail.h"
#include "paint/palette.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_ZOOM = 16,
    MIN_GRIDDED_ZOOM = 6,
};

static int64_t longer_side(Rect rect) {
    return number_max(1, number_max(rect.w, rect.h));
}

Framing framing_fit(Rect area, int size) {
    assert(size >= 2);
    if (rect_is_empty(area))
        area.w = area.h = 1;
    int level = 0;
    while (longer_side(rect_coarsen(area, level)) > size)
        level++;
    Rect squares = rect_coarsen(area, level);
    return (Framing){squares, level, (int)number_min(size / longer_side(squares), MAX_ZOOM)};
}

static Raster make_blank(Framing framing, int states) {
    return (Raster){framing, states, memory_alloc(framing_count_squares(framing))};
}

void raster_free(Raster *raster) {
    free(raster->squares);
    *raster = (Raster){0};
}

// The chunk's level is no higher than the raster's. Spoils the chunk.
static void paint_chunk(Raster *raster, int level, Point position, Chunk *chunk) {
    // Shrinking is far quicker than painting a square over and over, but it drops dying cells.
    int excess = raster->framing.level - level;
    int halvings = chunk->age_bits ? 0 : (int)number_min(excess, CHUNK_SHIFT);
    if (halvings > 0)
        chunk_shrink(chunk, halvings);
    int side = CHUNK_SIDE >> halvings;
    int shift = excess - halvings;

    Rect squares = raster->framing.squares;
    for (int y = 0; y < side; y++) {
        for (uint64_t row = chunk->alive.rows[y]; row; row &= row - 1) {
            int x = __builtin_ctzll(row);
            Point at = {(position.x * side + x) >> shift, (position.y * side + y) >> shift};
            if (!rect_has_point(squares, at))
                continue;
            int state = chunk->age_bits ? chunk_get_state(chunk, x, y) : 1;
            uint8_t index = palette_index(chunk_get(chunk, x, y), state, raster->states);
            uint8_t *square = &raster->squares[(at.y - squares.y) * squares.w + at.x - squares.x];
            if (*square == PALETTE_PAPER || index < *square)
                *square = index;
        }
    }
}

struct SampledChunk {
    Point position;
    Chunk chunk;
};

typedef struct Sampling {
    Sample sample;
    size_t capacity;
    World *world;
} Sampling;

static int sampled_level(Framing framing) {
    return (int)number_min(framing.level, WORLD_TOP_LEVEL);
}

static bool copy_visited(void *context, Point position, uint64_t stamp) {
    (void)stamp;
    Sampling *sampling = context;
    Sample *sample = &sampling->sample;
    sample->chunks = memory_reserve(sample->chunks, &sampling->capacity, sample->count + 1,
                                    sizeof(SampledChunk));
    SampledChunk *next = &sample->chunks[sample->count];
    next->position = position;
    sample->count +=
        world_read_chunk(sampling->world, sampled_level(sample->framing), position, &next->chunk);
    return true;
}

Sample sample_take(World *world, Framing framing) {
    int level = sampled_level(framing);
    Rect positions = rect_coarsen(rect_refine(framing.squares, framing.level - level), CHUNK_SHIFT);
    Sampling sampling = {.sample = {.framing = framing, .states = world_rule(world)->states},
                         .world = world};
    world_visit_chunks(world, level, positions, copy_visited, &sampling);
    return sampling.sample;
}

void sample_free(Sample *sample) {
    free(sample->chunks);
    *sample = (Sample){0};
}

Raster raster_from_sample(Sample *sample) {
    Raster raster = make_blank(sample->framing, sample->states);
    for (size_t i = 0; i < sample->count; i++)
        paint_chunk(&raster, sampled_level(sample->framing), sample->chunks[i].position,
                    &sample->chunks[i].chunk);
    sample_free(sample);
    return raster;
}

Raster raster_from_world(World *world, Framing framing) {
    Sample sample = sample_take(world, framing);
    return raster_from_sample(&sample);
}

Raster raster_from_shape(const Shape *shape, int states, Framing framing) {
    Raster raster = make_blank(framing, states);
    for (size_t i = 0; i < shape_chunk_count(shape); i++) {
        Point position;
        Chunk chunk;
        shape_read_chunk(shape, i, 0, &position, &chunk);
        paint_chunk(&raster, 0, position, &chunk);
    }
    return raster;
}

uint8_t raster_highest_index(const Raster *raster) {
    uint8_t highest = PALETTE_PAPER;
    for (size_t i = 0, count = framing_count_squares(raster->framing); i < count; i++)
        highest = raster->squares[i] > highest ? raster->squares[i] : highest;
    return highest;
}

void raster_read_row(const Raster *raster, int y, uint8_t *pixels) {
    size_t zoom = (size_t)raster->framing.zoom;
    size_t count = (size_t)raster->framing.squares.w;
    const uint8_t *squares = &raster->squares[(size_t)y / zoom * count];
    if (zoom == 1) {
        memcpy(pixels, squares, count);
        return;
    }
    size_t lit = zoom - (zoom >= MIN_GRIDDED_ZOOM);
    memset(pixels, PALETTE_PAPER, count * zoom);
    for (size_t x = 0; (size_t)y % zoom < lit && x < count; x++)
        if (squares[x] != PALETTE_PAPER)
            memset(&pixels[x * zoom], squares[x], lit);
}
