// Encoding, decoding and applying writes.
#include "board/edit/writes.h"

#include "cells/quadtree_codec.h"

#include <endian.h>
#include <string.h>

// In place of a colour: four planes follow, or a tree has its own.
#define MIXED_COLORS 0xFF
// In place of WRITE_PAINT: planes of ages follow the colours.
#define PAINT_WITH_AGES 'G'

static void put_number(Buffer *writes, int64_t number) {
    uint64_t bits = (uint64_t)number << 1 ^ (number < 0 ? UINT64_MAX : 0);
    for (; bits >= 0x80; bits >>= 7)
        buffer_append_char(writes, (char)(bits | 0x80));
    buffer_append_char(writes, (char)bits);
}

static void put_bitmap(Buffer *writes, const Bitmap *bitmap) {
    uint64_t words[1 + CHUNK_SIDE];
    uint64_t used_rows = 0;
    size_t count = 1;
    for (int y = 0; y < CHUNK_SIDE; y++) {
        uint64_t used = bitmap->rows[y] != 0;
        words[count] = htole64(bitmap->rows[y]);
        count += used;
        used_rows |= used << y;
    }
    words[0] = htole64(used_rows);
    buffer_append(writes, words, count * sizeof *words);
}

static void put_cells(Buffer *writes, char kind, Point position, const Bitmap *cells) {
    buffer_append_char(writes, kind);
    put_number(writes, position.x);
    put_number(writes, position.y);
    put_bitmap(writes, cells);
}

static void put_area(Buffer *writes, Rect area) {
    put_number(writes, area.x);
    put_number(writes, area.y);
    put_number(writes, area.w);
    put_number(writes, area.h);
}

void writes_add_erase(Buffer *writes, Rect area) {
    if (rect_is_empty(area))
        return;
    buffer_append_char(writes, WRITE_ERASE);
    put_area(writes, area);
}

void writes_add_kill(Buffer *writes, Point position, const Bitmap *cells) {
    if (!bitmap_is_empty(cells))
        put_cells(writes, WRITE_KILL, position, cells);
}

void writes_add_paint(Buffer *writes, Point position, const Chunk *chunk) {
    if (bitmap_is_empty(&chunk->alive))
        return;
    put_cells(writes, chunk->age_bits ? PAINT_WITH_AGES : WRITE_PAINT, position, &chunk->alive);
    buffer_append_char(writes, (char)(chunk->mixed ? MIXED_COLORS : chunk->color));
    for (int bit = 0; chunk->mixed && bit < COLOR_BITS; bit++)
        put_bitmap(writes, &chunk->planes[bit]);
    if (chunk->age_bits)
        buffer_append_char(writes, (char)chunk->age_bits);
    for (int bit = 0; bit < chunk->age_bits; bit++)
        put_bitmap(writes, &chunk->ages[bit]);
}

void writes_add_tree(Buffer *writes, const Quadtree *tree, int color) {
    if (quadtree_population(tree) == 0)
        return;
    Buffer bytes = {0};
    quadtree_encode(tree, &bytes);
    buffer_append_char(writes, WRITE_TREE);
    buffer_append_char(writes, (char)(color == OWN_COLORS ? MIXED_COLORS : color));
    put_number(writes, (int64_t)bytes.length);
    buffer_append(writes, bytes.data, bytes.length);
    buffer_free(&bytes);
}

void writes_add_rule(Buffer *writes, const Rule *rule) {
    char text[RULE_TEXT_SIZE];
    rule_format(rule, text);
    buffer_append_char(writes, WRITE_RULE);
    put_number(writes, (int64_t)strlen(text));
    buffer_append_text(writes, text);
}

void writes_add_boundaries(Buffer *writes, const Boundaries *boundaries) {
    buffer_append_char(writes, WRITE_BOUNDARIES);
    put_area(writes, boundaries->arena);
    put_number(writes, (int64_t)boundaries->wall_count);
    for (size_t i = 0; i < boundaries->wall_count; i++)
        put_area(writes, boundaries->walls[i]);
}

// Gives zeros past the end.
static void take(WriteReader *reader, void *bytes, size_t length) {
    if (length > reader->left) {
        reader->broken = true;
        memset(bytes, 0, length);
        return;
    }
    memcpy(bytes, reader->bytes, length);
    reader->bytes += length;
    reader->left -= length;
}

static uint8_t take_byte(WriteReader *reader) {
    uint8_t byte;
    take(reader, &byte, 1);
    return byte;
}

static uint64_t take_word(WriteReader *reader) {
    uint64_t word;
    take(reader, &word, sizeof word);
    return le64toh(word);
}

static int64_t take_number(WriteReader *reader, int64_t low, int64_t high) {
    uint64_t bits = 0;
    uint8_t byte = 0x80;
    for (int shift = 0; shift < 64 && byte & 0x80; shift += 7) {
        byte = take_byte(reader);
        bits |= (uint64_t)(byte & 0x7F) << shift;
    }
    int64_t number = (int64_t)(bits >> 1 ^ -(bits & 1));
    if (number >= low && number <= high)
        return number;
    reader->broken = true;
    return low;
}

static void take_bitmap(WriteReader *reader, Bitmap *bitmap) {
    *bitmap = (Bitmap){0};
    for (uint64_t rows = take_word(reader); rows; rows &= rows - 1)
        bitmap->rows[__builtin_ctzll(rows)] = take_word(reader);
}

static void take_area(WriteReader *reader, Rect *area) {
    const Rect all = RECT_EVERYWHERE;
    area->x = take_number(reader, all.x, all.x + all.w);
    area->y = take_number(reader, all.y, all.y + all.h);
    area->w = take_number(reader, 0, all.w);
    area->h = take_number(reader, 0, all.h);
}

static void take_cells(WriteReader *reader, Write *write) {
    const int64_t limit = COORDINATE_LIMIT >> CHUNK_SHIFT;
    write->position.x = take_number(reader, -limit, limit);
    write->position.y = take_number(reader, -limit, limit);
    take_bitmap(reader, &write->chunk.alive);

    uint8_t color = write->kind == WRITE_PAINT ? take_byte(reader) : 0;
    write->chunk.age_bits = 0;
    write->chunk.mixed = color == MIXED_COLORS;
    write->chunk.color = write->chunk.mixed ? 0 : color;
    reader->broken |= write->chunk.color >= COLOR_COUNT;
    for (int bit = 0; write->chunk.mixed && bit < COLOR_BITS; bit++)
        take_bitmap(reader, &write->chunk.planes[bit]);
}

static void take_ages(WriteReader *reader, Chunk *chunk) {
    uint8_t count = take_byte(reader);
    reader->broken |= count > AGE_BITS;
    for (; !reader->broken && chunk->age_bits < count; chunk->age_bits++)
        take_bitmap(reader, &chunk->ages[chunk->age_bits]);
}

static void take_rule(WriteReader *reader, Rule *rule) {
    char text[RULE_TEXT_SIZE] = {0};
    Error error;
    take(reader, text, (size_t)take_number(reader, 0, RULE_TEXT_SIZE - 1));
    reader->broken |= !rule_parse(text, rule, &error);
}

static void take_boundaries(WriteReader *reader, Boundaries *boundaries) {
    take_area(reader, &boundaries->arena);
    boundaries->wall_count = (size_t)take_number(reader, 0, MAX_WALLS);
    for (size_t i = 0; i < boundaries->wall_count; i++)
        take_area(reader, &boundaries->walls[i]);
}

static void take_tree(WriteReader *reader, Write *write) {
    uint8_t color = take_byte(reader);
    write->tree.color = color == MIXED_COLORS ? OWN_COLORS : color;
    write->tree.length = (size_t)take_number(reader, 0, INT64_MAX);
    write->tree.bytes = reader->bytes;
    reader->broken |=
        (color >= COLOR_COUNT && color != MIXED_COLORS) || write->tree.length > reader->left;
    if (reader->broken)
        return;
    reader->bytes += write->tree.length;
    reader->left -= write->tree.length;
}

bool writes_next(WriteReader *reader, Write *write) {
    if (reader->left == 0 || reader->broken)
        return false;
    uint8_t kind = take_byte(reader);
    write->kind = kind == PAINT_WITH_AGES ? WRITE_PAINT : kind;
    if (write->kind == WRITE_ERASE)
        take_area(reader, &write->area);
    else if (write->kind == WRITE_KILL || write->kind == WRITE_PAINT)
        take_cells(reader, write);
    else if (write->kind == WRITE_TREE)
        take_tree(reader, write);
    else if (write->kind == WRITE_RULE)
        take_rule(reader, &write->rule);
    else if (write->kind == WRITE_BOUNDARIES)
        take_boundaries(reader, &write->boundaries);
    else
        reader->broken = true;
    if (kind == PAINT_WITH_AGES)
        take_ages(reader, &write->chunk);
    return !reader->broken;
}

// It fitted in memory when it was written.
Quadtree *writes_decode_tree(const Write *write) {
    return quadtree_decode(write->tree.bytes, write->tree.length, SIZE_MAX, &(Error){0});
}

static ErrorCode apply_tree(const Write *write, World *world) {
    Quadtree *tree = writes_decode_tree(write);
    if (!tree)
        return ERROR_STORAGE;
    bool fits = world_paste(world, tree, (Point){0, 0}, write->tree.color, &(Error){0});
    quadtree_destroy(tree);
    return fits ? ERROR_NONE : ERROR_TOO_LARGE;
}

static ErrorCode apply(const Write *write, World *world) {
    static const Chunk dead = {0};
    if (write->kind == WRITE_TREE)
        return apply_tree(write, world);
    if (write->kind == WRITE_RULE)
        return world_set_rule(world, &write->rule) ? ERROR_NONE : ERROR_TOO_LARGE;
    if (write->kind == WRITE_BOUNDARIES)
        return world_set_boundaries(world, &write->boundaries) ? ERROR_NONE : ERROR_TOO_LARGE;
    if (write->kind == WRITE_ERASE)
        world_erase(world, write->area);
    else
        world_write_chunk(world, write->position, &write->chunk.alive,
                          write->kind == WRITE_PAINT ? &write->chunk : &dead);
    return ERROR_NONE;
}

ErrorCode writes_apply(WriteReader reader, World *world) {
    ErrorCode code = ERROR_NONE;
    for (Write write; code == ERROR_NONE && writes_next(&reader, &write);)
        code = apply(&write, world);
    return reader.broken ? ERROR_STORAGE : code;
}

int64_t writes_count(WriteReader reader) {
    int64_t count = 0;
    for (Write write; writes_next(&reader, &write);)
        count++;
    return count;
}

bool writes_have_state(WriteReader reader, int state) {
    Bitmap cells = {0};
    for (Write write; bitmap_is_empty(&cells) && writes_next(&reader, &write);)
        if (write.kind == WRITE_PAINT)
            chunk_find_states(&write.chunk, state, &cells);
    return !bitmap_is_empty(&cells);
}

static bool tree_touches(const Write *write, Rect area) {
    Quadtree *tree = writes_decode_tree(write);
    Quadtree *inside = tree ? quadtree_clip(tree, area) : NULL;
    bool touches = inside && quadtree_population(inside) > 0;
    quadtree_destroy(inside);
    quadtree_destroy(tree);
    return touches;
}

static bool cells_touch(const Write *write, Rect area) {
    if (!rect_has_point(rect_coarsen(area, CHUNK_SHIFT), write->position))
        return false;
    Bitmap inside;
    bitmap_from_rect(&inside, write->position, area);
    bitmap_keep(&inside, &write->chunk.alive);
    return !bitmap_is_empty(&inside);
}

static bool touches(const Write *write, Rect area) {
    if (write->kind == WRITE_ERASE)
        return !rect_is_empty(rect_intersect(write->area, area));
    if (write->kind == WRITE_TREE)
        return tree_touches(write, area);
    return (write->kind == WRITE_KILL || write->kind == WRITE_PAINT) && cells_touch(write, area);
}

bool writes_touch(WriteReader reader, Rect area) {
    for (Write write; writes_next(&reader, &write);)
        if (touches(&write, area))
            return true;
    return false;
}
