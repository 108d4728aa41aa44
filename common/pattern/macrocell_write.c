// Writing macrocell, in which equal squares are written once.
#include "pattern/macrocell_write.h"

#include "base/map.h"
#include "base/memory.h"
#include "pattern/macrocell.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct Square {
    int64_t level;
    uint64_t parts[MACROCELL_QUARTERS]; // the children's numbers; for a leaf, its cells and zeros
} Square;

typedef struct PlacedBitmap {
    Point position;
    const Bitmap *cells;
} PlacedBitmap;

typedef struct Encoder {
    Writer *writer;
    Map numbers; // of the squares written so far
} Encoder;

static void write_leaf(Buffer *text, uint64_t cells) {
    for (; cells; cells >>= MACROCELL_LEAF_SIDE) {
        for (unsigned row = cells & UINT8_MAX; row; row >>= 1)
            buffer_append_char(text, row & 1 ? '*' : '.');
        buffer_append_char(text, '$');
    }
}

static void write_branch(Buffer *text, const Square *square) {
    buffer_append_integer(text, square->level);
    for (int i = 0; i < MACROCELL_QUARTERS; i++) {
        buffer_append_char(text, ' ');
        buffer_append_integer(text, (int64_t)square->parts[i]);
    }
}

// Returns the square's number, having written it if it is new.
static uint64_t number_square(Encoder *encoder, const Square *square) {
    const uint64_t *parts = square->parts;
    if (!(parts[0] | parts[1] | parts[2] | parts[3]) || !writer_has_room(encoder->writer, 0))
        return 0;
    const uint64_t *known = map_get(&encoder->numbers, square);
    if (known)
        return *known;

    Buffer *text = encoder->writer->text;
    if (square->level == MACROCELL_LEAF_LEVEL)
        write_leaf(text, parts[0]);
    else
        write_branch(text, square);
    buffer_append_char(text, '\n');
    uint64_t number = encoder->numbers.count + 1;
    map_put(&encoder->numbers, square, memory_copy(&number, sizeof number));
    return number;
}

static uint64_t write_within_chunk(Encoder *encoder, const Bitmap *cells, int level, int x, int y) {
    Square square = {.level = level};
    if (level == MACROCELL_LEAF_LEVEL) {
        for (int row = 0; row < MACROCELL_LEAF_SIDE; row++)
            square.parts[0] |= (cells->rows[y + row] >> x & UINT8_MAX) << row * MACROCELL_LEAF_SIDE;
    } else {
        int half = 1 << (level - 1);
        for (int i = 0; i < MACROCELL_QUARTERS; i++)
            square.parts[i] =
                write_within_chunk(encoder, cells, level - 1, x + i % 2 * half, y + i / 2 * half);
    }
    return number_square(encoder, &square);
}

// Moves the chunks that lie in one quarter of a square to the front, and counts them.
static size_t gather_quarter(PlacedBitmap *chunks, size_t count, int level, int quarter) {
    int bit = level - 1 - CHUNK_SHIFT;
    size_t gathered = 0;
    for (size_t i = 0; i < count; i++) {
        PlacedBitmap chunk = chunks[i];
        if ((chunk.position.y >> bit & 1) * 2 + (chunk.position.x >> bit & 1) == quarter) {
            chunks[i] = chunks[gathered];
            chunks[gathered++] = chunk;
        }
    }
    return gathered;
}

static uint64_t write_square(Encoder *encoder, PlacedBitmap *chunks, size_t count, int level) {
    if (count == 0)
        return 0;
    if (level == CHUNK_SHIFT)
        return write_within_chunk(encoder, chunks->cells, level, 0, 0);
    Square square = {.level = level};
    for (int i = 0; i < MACROCELL_QUARTERS; i++) {
        size_t gathered = gather_quarter(chunks, count, level, i);
        square.parts[i] = write_square(encoder, chunks, gathered, level - 1);
        chunks += gathered;
        count -= gathered;
    }
    return number_square(encoder, &square);
}

// The root at this level, with its top-left at `corner`, holds all of `bounds`.
static int find_root(Rect bounds, Point *corner) {
    for (int level = CHUNK_SHIFT;; level++) {
        int64_t half = INT64_C(1) << (level - 1);
        *corner = (Point){-half, -half + MACROCELL_ROW_OFFSET};
        if (level == MACROCELL_MAX_LEVEL ||
            rect_has_rect((Rect){corner->x, corner->y, 2 * half, 2 * half}, bounds))
            return level;
    }
}

void macrocell_write(Writer *writer) {
    buffer_printf(writer->text, "[M2] (lifeboard)\n#R %s\n", writer->rule);
    if (writer->pattern->generation)
        buffer_printf(writer->text, "#G %" PRId64 "\n", writer->pattern->generation);

    Point corner;
    int level = find_root(writer->bounds, &corner);
    Shape *shape = writer_copy_moved(writer, -corner.x, -corner.y);
    size_t count = shape_chunk_count(shape);
    PlacedBitmap *chunks = memory_alloc(count * sizeof *chunks);
    for (size_t i = 0; i < count; i++)
        chunks[i].cells = shape_chunk(shape, i, &chunks[i].position);

    Encoder encoder = {writer, map_make(sizeof(Square))};
    write_square(&encoder, chunks, count, level);
    map_free_with_values(&encoder.numbers);
    free(chunks);
    shape_destroy(shape);
}
