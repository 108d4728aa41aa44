// Writes apgcodes: strips five cells high, with a base-32 digit for each column.
#include "analysis/apgcode_write.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    STRIP_HEIGHT = 5,
    LONGEST_GAP = 39, // "yz"
    // Nothing wider or higher can be spelt within the limit. It fits in COLUMN_BITS.
    MAX_SIDE = (LONGEST_GAP + 1) * APGCODE_MAX_LENGTH / 2,
    ROW_BITS = 3,
    COLUMN_BITS = 16,
    CELL_EFFORT = 80,
};

static const char DIGITS[] = "0123456789abcdefghijklmnopqrstuvwxyz";

static int compare_keys(const void *a, const void *b) {
    return number_compare(*(const int64_t *)a, *(const int64_t *)b);
}

// A number for each cell, made of its strip, its column and its row in the strip. They are sorted.
static int64_t *list_keys(const CellList *cells, Rect bounds, Symmetry symmetry) {
    CellList turned = cell_list_copy(cells);
    cell_list_move(&turned, (Point){-bounds.x, -bounds.y});
    Point corner = {INT64_MAX, INT64_MAX};
    for (size_t i = 0; i < turned.count; i++) {
        Point at = turned.cells[i].at = symmetry_apply(symmetry, turned.cells[i].at);
        corner = (Point){number_min(corner.x, at.x), number_min(corner.y, at.y)};
    }
    int64_t *keys = memory_alloc(turned.count * sizeof *keys);
    for (size_t i = 0; i < turned.count; i++) {
        int64_t x = turned.cells[i].at.x - corner.x;
        int64_t y = turned.cells[i].at.y - corner.y;
        keys[i] = (y / STRIP_HEIGHT << COLUMN_BITS | x) << ROW_BITS | y % STRIP_HEIGHT;
    }
    qsort(keys, turned.count, sizeof *keys, compare_keys);
    cell_list_free(&turned);
    return keys;
}

static void write_gap(Buffer *text, int64_t columns) {
    for (; columns > LONGEST_GAP; columns -= LONGEST_GAP)
        buffer_append_text(text, "yz");
    if (columns >= 4)
        buffer_append(text, (char[]){'y', DIGITS[columns - 4]}, 2);
    else if (columns)
        buffer_append_char(text, "0wx"[columns - 1]);
}

// It stops soon after `max_length`.
static void write_strips(Buffer *text, const int64_t *keys, size_t count, size_t max_length) {
    int64_t strip = 0;
    int64_t next_x = 0;
    for (size_t i = 0; i < count && text->length <= max_length;) {
        int64_t column = keys[i] >> ROW_BITS;
        unsigned digit = 0;
        for (; i < count && keys[i] >> ROW_BITS == column; i++)
            digit |= 1U << (keys[i] & ((1 << ROW_BITS) - 1));
        for (; strip < column >> COLUMN_BITS && text->length <= max_length; strip++, next_x = 0)
            buffer_append_char(text, 'z');
        int64_t x = column & ((1 << COLUMN_BITS) - 1);
        write_gap(text, number_max(x - next_x, 0));
        buffer_append_char(text, DIGITS[digit]);
        next_x = x + 1;
    }
}

int64_t apgcode_consider(Buffer *best, const CellList *cells, Symmetry symmetry) {
    size_t max_length = best->length ? best->length : APGCODE_MAX_LENGTH;
    if (cells->count > STRIP_HEIGHT * max_length)
        return 0;
    Rect bounds = cell_list_bounds(cells);
    if (bounds.w > MAX_SIDE || bounds.h > MAX_SIDE)
        return (int64_t)cells->count;

    Buffer text = {0};
    int64_t *keys = list_keys(cells, bounds, symmetry);
    write_strips(&text, keys, cells->count, max_length);
    if (text.length < max_length ||
        (text.length == max_length && (!best->length || strcmp(text.data, best->data) < 0))) {
        buffer_truncate(best, 0);
        buffer_append(best, text.data, text.length);
    }
    int64_t effort = CELL_EFFORT * (int64_t)(cells->count + text.length / 8);
    free(keys);
    buffer_free(&text);
    return effort;
}

char *apgcode_finish(const Buffer *best, const Species *species) {
    bool is_still = species->kind == OBJECT_STILL_LIFE;
    Buffer code = {0};
    buffer_printf(&code, "%s%c%" PRId64, best->length ? "x" : "ov_",
                  is_still                            ? 's'
                  : species->kind == OBJECT_SPACESHIP ? 'q'
                                                      : 'p',
                  is_still ? species->min_population : species->period);
    if (best->length)
        buffer_printf(&code, "_%s", best->data);
    return code.data;
}
