// Where a reader puts its cells: a shape that stays within a grid and a memory limit.
#include "pattern/canvas.h"

#include "base/map.h"
#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>

struct Canvas {
    Shape *shape; // NULL once it only counts
    Rect area;    // where cells may lie
    size_t max_memory_bytes;
    size_t max_built_bytes;
    size_t max_chunks, max_built_chunks; // the same, by the rule
    Map counted; // from a stretch of 64 chunks in a row, to a bit for each that has a cell
    size_t counted_chunks;
    // Runs that lie close together reach the shape as one word.
    Point pending_start;
    uint64_t pending_bits;
    RowAges pending_ages;
    bool pending_has_ages;
};

Canvas *canvas_create(const Rule *rule, size_t max_memory_bytes, bool trial) {
    size_t trial_bytes =
        max_memory_bytes < CANVAS_TRIAL_BYTES ? max_memory_bytes : CANVAS_TRIAL_BYTES;
    Canvas *canvas = memory_alloc(sizeof *canvas);
    *canvas = (Canvas){
        .shape = shape_create(),
        .max_memory_bytes = max_memory_bytes,
        .max_built_bytes = trial ? trial_bytes : SIZE_MAX,
        .counted = map_make(sizeof(Point)),
    };
    canvas_set_rule(canvas, rule);
    return canvas;
}

void canvas_destroy(Canvas *canvas) {
    shape_destroy(canvas->shape);
    map_free_with_values(&canvas->counted);
    free(canvas);
}

void canvas_set_rule(Canvas *canvas, const Rule *rule) {
    canvas->area = grid_bounds(rule->grid);
    canvas->max_chunks = canvas->max_memory_bytes / shape_chunk_bytes(rule->states);
    canvas->max_built_chunks = canvas->max_built_bytes / shape_chunk_bytes(rule->states);
}

bool canvas_admit(const Canvas *canvas, uint64_t chunks, Error *error) {
    return chunks <= canvas->max_chunks ||
           error_set(error, ERROR_TOO_LARGE,
                     "the pattern would pass the memory limit of %zu bytes for its cells",
                     canvas->max_memory_bytes);
}

size_t canvas_counted_chunks(const Canvas *canvas) {
    return canvas->counted_chunks;
}

// Counts `length` chunks from `position` to the right, each only the first time.
static void count_chunks(Canvas *canvas, Point position, int64_t length) {
    while (length > 0) {
        Point stretch = {position.x >> 6, position.y};
        uint64_t *seen = map_get(&canvas->counted, &stretch);
        if (!seen) {
            seen = memory_alloc(sizeof *seen);
            map_put(&canvas->counted, &stretch, seen);
        }
        int64_t part = number_min(length, 64 - (position.x & 63));
        uint64_t bits = UINT64_MAX >> (64 - part) << (position.x & 63);
        canvas->counted_chunks += (size_t)__builtin_popcountll(bits & ~*seen);
        *seen |= bits;
        position.x += part;
        length -= part;
    }
}

// Whether the shape may grow by `chunks`. If not, it gives way to counting.
static bool keep_building(Canvas *canvas, size_t chunks) {
    if (!canvas->shape)
        return false;
    if (shape_chunk_count(canvas->shape) + chunks <= canvas->max_built_chunks)
        return true;
    for (size_t i = 0; i < shape_chunk_count(canvas->shape); i++) {
        Point position;
        shape_chunk(canvas->shape, i, &position);
        count_chunks(canvas, position, 1);
    }
    shape_destroy(canvas->shape);
    canvas->shape = NULL;
    return false;
}

// Makes room for a stretch of a row that begins and ends with a cell. If that leaves the canvas a
// shape, the caller adds the cells to it.
static bool admit_stretch(Canvas *canvas, Point start, int64_t length, Error *error) {
    Rect chunks = rect_coarsen((Rect){start.x, start.y, length, 1}, CHUNK_SHIFT);
    if (!canvas_admit(canvas, (uint64_t)chunks.w, error))
        return false;
    if (!keep_building(canvas, (size_t)chunks.w))
        count_chunks(canvas, (Point){chunks.x, chunks.y}, chunks.w);
    return canvas_admit(canvas, canvas->counted_chunks, error);
}

static bool flush(Canvas *canvas, Error *error) {
    bool ok = canvas_add_bits(canvas, canvas->pending_start, canvas->pending_bits,
                              canvas->pending_has_ages ? &canvas->pending_ages : NULL, error);
    canvas->pending_bits = 0;
    if (canvas->pending_has_ages)
        canvas->pending_ages = (RowAges){0};
    canvas->pending_has_ages = false;
    return ok;
}

static bool is_inside(Rect area, Point start, int64_t length) {
    return rect_has_point(area, start) && length <= area.x + area.w - start.x;
}

bool canvas_has_word(const Canvas *canvas, Point start) {
    return is_inside(canvas->area, start, 64);
}

static bool refuse_outside(const Canvas *canvas, Point start, int64_t length, Error *error) {
    if (!is_inside(RECT_EVERYWHERE, start, length))
        return error_set(error, ERROR_TOO_LARGE,
                         "cells lie past the limit of 2^61 from the origin");
    if (rect_has_point(canvas->area, start))
        start.x = canvas->area.x + canvas->area.w;
    return error_set(error, ERROR_BAD_PATTERN,
                     "the cell at %" PRId64 ",%" PRId64 " lies outside the rule's grid", start.x,
                     start.y);
}

bool canvas_add_run(Canvas *canvas, Point start, int64_t length, int state, Error *error) {
    if (!is_inside(canvas->area, start, length))
        return refuse_outside(canvas, start, length, error);
    if (length > 64) {
        if (!admit_stretch(canvas, start, length, error))
            return false;
        if (canvas->shape)
            shape_add_run(canvas->shape, start, length, state);
        return true;
    }

    int64_t offset = start.x - canvas->pending_start.x;
    if (!canvas->pending_bits || start.y != canvas->pending_start.y || offset < 0 ||
        offset + length > 64) {
        if (!flush(canvas, error))
            return false;
        canvas->pending_start = start;
        offset = 0;
    }
    uint64_t bits = UINT64_MAX >> (64 - length) << offset;
    canvas->pending_bits |= bits;
    row_ages_add(&canvas->pending_ages, bits, state);
    canvas->pending_has_ages |= state > 1;
    return true;
}

bool canvas_add_bits(Canvas *canvas, Point start, uint64_t bits, const RowAges *ages,
                     Error *error) {
    if (!bits)
        return true;
    Point first = {start.x + __builtin_ctzll(bits), start.y};
    int length = 64 - __builtin_clzll(bits) - __builtin_ctzll(bits);
    if (!is_inside(canvas->area, first, length)) {
        if (rect_has_point(canvas->area, first))
            first.x += length - 1;
        return refuse_outside(canvas, first, 1, error);
    }
    if (!admit_stretch(canvas, first, length, error))
        return false;
    if (canvas->shape)
        shape_add_bits(canvas->shape, start, bits, ages);
    return true;
}

bool canvas_finish(Canvas *canvas, Shape **shape, Error *error) {
    if (!flush(canvas, error))
        return false;
    *shape = canvas->shape;
    canvas->shape = NULL;
    return true;
}
