// Measuring an impact: the writes are sorted by chunk, and each chunk is compared with its own.
#include "board/edit/impact.h"

#include "base/memory.h"
#include "board/edit/chunk_list.h"
#include "protocol/records.h"

#include <stdlib.h>

// One write, where it meets one chunk.
typedef struct Touch {
    Point position;
    WriteReader at;
} Touch;

typedef struct TouchList {
    Touch *items;
    size_t count, capacity;
} TouchList;

static void add_touch(TouchList *list, Point position, WriteReader at) {
    list->items = memory_reserve(list->items, &list->capacity, list->count + 1, sizeof(Touch));
    list->items[list->count++] = (Touch){position, at};
}

// By chunk, and then in the order written.
static int compare_touches(const void *left, const void *right) {
    const Touch *a = left;
    const Touch *b = right;
    int order = point_compare(a->position, b->position);
    return order ? order : (a->at.left < b->at.left) - (a->at.left > b->at.left);
}

static unsigned colors_of(const Chunk *chunk) {
    if (!chunk->mixed)
        return bitmap_is_empty(&chunk->alive) ? 0 : 1U << chunk->color;
    unsigned colors = 0;
    for (int color = 0; color < COLOR_COUNT; color++) {
        Bitmap cells;
        chunk_find_color(chunk, color, &cells);
        colors |= bitmap_is_empty(&cells) ? 0 : 1U << color;
    }
    return colors;
}

// These two bring `changed`, the cells that differ from `before`, up to date with one more write.

static void mark_kill(Bitmap *changed, const Chunk *before, const Bitmap *killed) {
    for (int y = 0; y < CHUNK_SIDE; y++)
        changed->rows[y] =
            (changed->rows[y] & ~killed->rows[y]) | (killed->rows[y] & before->alive.rows[y]);
}

static void mark_paint(Bitmap *changed, const Chunk *before, const Chunk *painted) {
    Bitmap altered;
    chunk_find_altered(before, painted, &altered);
    for (int y = 0; y < CHUNK_SIDE; y++)
        changed->rows[y] = (changed->rows[y] & ~painted->alive.rows[y]) | altered.rows[y] |
                           (painted->alive.rows[y] & ~before->alive.rows[y]);
}

static void mark_touch(Bitmap *changed, const Chunk *before, Touch touch) {
    Write write;
    writes_next(&touch.at, &write);
    if (write.kind == WRITE_ERASE)
        bitmap_from_rect(&write.chunk.alive, touch.position, write.area);
    if (write.kind == WRITE_PAINT)
        mark_paint(changed, before, &write.chunk);
    else
        mark_kill(changed, before, &write.chunk.alive);
}

// `before` is spoilt.
static void add_changes(Impact *impact, Chunk *before, const Bitmap *changed) {
    impact->cells += bitmap_count(changed);
    chunk_keep(before, changed);
    impact->removed_colors |= colors_of(before);
}

static void add_touched(Impact *impact, TouchList *list, World *world) {
    if (list->count > 1)
        qsort(list->items, list->count, sizeof(Touch), compare_touches);
    for (size_t i = 0; i < list->count;) {
        Point position = list->items[i].position;
        Chunk before;
        Bitmap changed = {0};
        world_read_chunk(world, 0, position, &before);
        for (; i < list->count && point_equal(list->items[i].position, position); i++)
            mark_touch(&changed, &before, list->items[i]);
        add_changes(impact, &before, &changed);
    }
}

// Finds none once the impact has too many.
static ChunkList find_chunks(Impact *impact, World *world, Rect area, size_t max_chunks) {
    ChunkList found = {0};
    if (impact->chunks <= max_chunks)
        chunk_list_find(&found, world, area, max_chunks - impact->chunks);
    impact->chunks += found.count;
    if (impact->chunks > max_chunks)
        chunk_list_free(&found);
    return found;
}

// An edit erases before it paints, so only the chunks that have cells now can matter.
static void touch_area(Impact *impact, TouchList *list, WriteReader at, Rect area, World *world,
                       size_t max_chunks) {
    ChunkList found = find_chunks(impact, world, area, max_chunks);
    for (size_t i = 0; i < found.count; i++)
        add_touch(list, found.positions[i], at);
    chunk_list_free(&found);
}

// A tree is an edit's only write, and may have far too many chunks to visit. So all of its cells
// count, and that is put right where the world has any.
static void add_tree(Impact *impact, const Write *write, World *world, size_t max_chunks) {
    Quadtree *tree = writes_decode_tree(write);
    if (!tree)
        return; // applying it will report the damage
    ChunkList found = find_chunks(impact, world, quadtree_bounds(tree), max_chunks);
    impact->cells = number_min(impact->cells + quadtree_population(tree), LARGEST_WHOLE_NUMBER);
    for (size_t i = 0; i < found.count; i++) {
        Chunk before;
        Chunk painted;
        Bitmap changed = {0};
        world_read_chunk(world, 0, found.positions[i], &before);
        quadtree_read_chunk(tree, 0, found.positions[i], &painted);
        painted.mixed = false;
        painted.color = (uint8_t)write->tree.color;
        mark_paint(&changed, &before, &painted);
        add_changes(impact, &before, &changed);
        impact->cells -= bitmap_count(&painted.alive);
    }
    chunk_list_free(&found);
    quadtree_destroy(tree);
}

void impact_add(Impact *impact, WriteReader writes, World *world, size_t max_chunks) {
    TouchList touches = {0};
    Write write;
    for (WriteReader at = writes; writes_next(&writes, &write); at = writes) {
        if (write.kind == WRITE_TREE)
            add_tree(impact, &write, world, max_chunks);
        else if (write.kind == WRITE_ERASE)
            touch_area(impact, &touches, at, write.area, world, max_chunks);
        else if (write.kind == WRITE_KILL || write.kind == WRITE_PAINT)
            add_touch(&touches, write.position, at);
    }
    add_touched(impact, &touches, world);
    free(touches.items);
}

unsigned impact_painted_colors(WriteReader writes) {
    unsigned colors = 0;
    for (Write write; writes_next(&writes, &write);)
        if (write.kind == WRITE_PAINT)
            colors |= colors_of(&write.chunk);
    return colors;
}
