// Writing macrocell for a Generations rule. It has no leaves: a node of level 1 is four states.
#include "pattern/format/macrocell_states_write.h"

#include "base/memory.h"
#include "cells/tree/memo.h"
#include "pattern/format/macrocell.h"

#include <stdlib.h>

typedef struct Encoder {
    Writer *writer;
    const Shape *shape;
    // The numbers of the nodes written so far: those of level 1 by their states, and the others by
    // the numbers of their quarters.
    Memo by_states, by_quarters;
    uint32_t count;
} Encoder;

// Returns the node's number, having written it if it is new.
static uint32_t write_node(Encoder *encoder, int level, Quarters parts) {
    if (!(parts[NW] | parts[NE] | parts[SW] | parts[SE]) || !writer_has_room(encoder->writer, 0))
        return 0;
    Memo *numbers = level == 1 ? &encoder->by_states : &encoder->by_quarters;
    const int64_t *known = memo_get(numbers, parts);
    if (known)
        return (uint32_t)*known;
    macrocell_write_branch(encoder->writer->text, level,
                           (int64_t[]){parts[NW], parts[NE], parts[SW], parts[SE]});
    buffer_append_char(encoder->writer->text, '\n');
    return (uint32_t)memo_put(numbers, parts, ++encoder->count);
}

static bool is_blank(const Bitmap *cells, int x, int y, int side) {
    uint64_t columns = 0;
    for (int row = y; row < y + side; row++)
        columns |= cells->rows[row];
    return !(columns >> x << (CHUNK_SIDE - side));
}

// The square of that level with its top left at (x, y). At level 0, it returns the cell's state.
static uint32_t write_square(Encoder *encoder, const Chunk *chunk, int level, int x, int y) {
    if (level == 0)
        return (uint32_t)chunk_get_state(chunk, x, y);
    if (is_blank(&chunk->alive, x, y, 1 << level))
        return 0;
    int half = 1 << (level - 1);
    Quarters parts;
    for (int i = 0; i < QUARTER_COUNT; i++)
        parts[i] = write_square(encoder, chunk, level - 1, x + i % 2 * half, y + i / 2 * half);
    return write_node(encoder, level, parts);
}

// Moves to the front those of the chunks that lie in `positions`, and counts them.
static size_t gather(const Shape *shape, size_t *chunks, size_t count, Rect positions) {
    size_t gathered = 0;
    for (size_t i = 0; i < count; i++) {
        size_t chunk = chunks[i];
        Point position;
        shape_chunk(shape, chunk, &position);
        if (rect_has_point(positions, position)) {
            chunks[i] = chunks[gathered];
            chunks[gathered++] = chunk;
        }
    }
    return gathered;
}

// The square of that level whose top left is the chunk at `corner`, and which holds those chunks.
static uint32_t write_chunks(Encoder *encoder, size_t *chunks, size_t count, int level,
                             Point corner) {
    if (count == 0 || !writer_has_room(encoder->writer, 0))
        return 0;
    if (level == CHUNK_SHIFT) {
        Chunk chunk;
        shape_read_chunk(encoder->shape, chunks[0], 0, &corner, &chunk);
        return write_square(encoder, &chunk, level, 0, 0);
    }
    int64_t half = INT64_C(1) << (level - 1 - CHUNK_SHIFT);
    Quarters parts;
    for (int i = 0; i < QUARTER_COUNT; i++) {
        Rect quarter = {corner.x + i % 2 * half, corner.y + i / 2 * half, half, half};
        size_t inside = gather(encoder->shape, chunks, count, quarter);
        parts[i] = write_chunks(encoder, chunks, inside, level - 1, (Point){quarter.x, quarter.y});
        chunks += inside;
        count -= inside;
    }
    return write_node(encoder, level, parts);
}

void macrocell_states_write(Writer *writer) {
    Shape *shape = writer_copy_moved(writer, 0, -MACROCELL_ROW_OFFSET);
    size_t count = shape_chunk_count(shape);
    size_t *chunks = memory_alloc((count + 1) * sizeof *chunks);
    for (size_t i = 0; i < count; i++)
        chunks[i] = i;

    Rect used = rect_coarsen(shape_bounds(shape), CHUNK_SHIFT);
    int level = CHUNK_SHIFT + 1;
    int64_t half = 1;
    for (; !rect_has_rect((Rect){-half, -half, 2 * half, 2 * half}, used); half *= 2)
        level++;

    Encoder encoder = {writer, shape, memo_make(), memo_make(), 0};
    write_chunks(&encoder, chunks, count, level, (Point){-half, -half});
    memo_free(&encoder.by_states);
    memo_free(&encoder.by_quarters);
    free(chunks);
    shape_destroy(shape);
}
