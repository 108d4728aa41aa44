// Building edits.
#include "board/edit/edit.h"

#include "base/memory.h"
#include "base/random.h"
#include "system/limits.h"

#include <stdlib.h>

// A node of a tree holds up to a sixteenth of a chunk, and may stand in any number of places.
#define EDIT_COST_PER_NODE 8
// A random row is made from this many random words, which fixes its density to one part in 1,024.
#define DENSITY_BITS 10

void edit_free(Edit *edit) {
    buffer_free(&edit->writes);
    chunk_list_free(&edit->chunks);
    *edit = (Edit){0};
}

void edit_drop_cells(Edit *edit) {
    if (edit->has_bitmaps)
        buffer_truncate(&edit->writes, 0);
}

bool edit_is_undoable(const Edit *edit) {
    return !edit->tree && edit->chunks.count <= MAX_UNDOABLE_CHUNKS;
}

int64_t edit_cost(const Edit *edit) {
    if (edit->tree)
        return (int64_t)quadtree_node_count(edit->tree) * EDIT_COST_PER_NODE;
    return edit->cells + (int64_t)edit->chunks.count * EDIT_COST_PER_CHUNK;
}

size_t edit_growth_bytes(const Edit *edit, World *world, size_t max_bytes) {
    if (edit->tree) {
        size_t bytes = world_estimate_paste(world, edit->tree, edit->tree_color, max_bytes);
        return bytes < max_bytes ? bytes : max_bytes;
    }
    Map counted = map_make(sizeof(Point));
    size_t bytes = 0;
    Write write;
    for (WriteReader reader = writes_read(&edit->writes); writes_next(&reader, &write);)
        if (write.kind == WRITE_PAINT)
            bytes += world_estimate_growth(world, &counted, write.position, &write.chunk);
    map_free(&counted);
    return bytes;
}

// Returns the bounds of the cells.
static Rect count_cells(Edit *edit, Point position, const Bitmap *cells) {
    Rect bounds = bitmap_bounds(cells);
    if (rect_is_empty(bounds))
        return bounds;
    bounds.x += position.x * CHUNK_SIDE;
    bounds.y += position.y * CHUNK_SIDE;
    edit->bounds = rect_union(edit->bounds, bounds);
    edit->cells += bitmap_count(cells);
    edit->has_bitmaps = true;
    return bounds;
}

// The same, for a chunk that is not listed yet.
static Rect add_cells(Edit *edit, Point position, const Bitmap *cells) {
    Rect bounds = count_cells(edit, position, cells);
    if (!rect_is_empty(bounds))
        chunk_list_add(&edit->chunks, position);
    return bounds;
}

void edit_kill(Edit *edit, Point position, const Bitmap *cells) {
    add_cells(edit, position, cells);
    writes_add_kill(&edit->writes, position, cells);
}

void edit_paint(Edit *edit, Point position, const Chunk *chunk) {
    edit->painted = rect_union(edit->painted, add_cells(edit, position, &chunk->alive));
    edit->has_dying |= chunk->age_bits > 0;
    writes_add_paint(&edit->writes, position, chunk);
}

static void add_erasure(Edit *edit, World *world, Rect area) {
    edit->cells += world_count_cells(world, area);
    edit->bounds = rect_union(edit->bounds, area);
    writes_add_erase(&edit->writes, area);
}

void selection_read_chunk(Selection selection, World *world, Point position, Chunk *chunk) {
    world_read_chunk(world, 0, position, chunk);
    chunk_clip(chunk, position, selection.area);
    if (selection.color == EVERY_COLOR)
        return;
    Bitmap cells;
    chunk_find_color(chunk, selection.color, &cells);
    chunk_keep(chunk, &cells);
}

bool edit_erase(Edit *edit, World *world, Selection selection, size_t max_chunks) {
    size_t first = edit->chunks.count;
    if (!chunk_list_find(&edit->chunks, world, selection.area, max_chunks))
        return false;
    if (selection.color == EVERY_COLOR) {
        add_erasure(edit, world, selection.area);
        return true;
    }
    edit->spared += world_count_cells(world, selection.area);
    for (size_t i = first; i < edit->chunks.count; i++) {
        Chunk chunk;
        selection_read_chunk(selection, world, edit->chunks.positions[i], &chunk);
        count_cells(edit, edit->chunks.positions[i], &chunk.alive);
        writes_add_kill(&edit->writes, edit->chunks.positions[i], &chunk.alive);
        edit->spared -= bitmap_count(&chunk.alive);
    }
    return true;
}

void edit_erase_unlimited(Edit *edit, World *world, Rect area) {
    chunk_list_find(&edit->chunks, world, area, edit->chunks.count + MAX_UNDOABLE_CHUNKS);
    add_erasure(edit, world, area);
}

typedef struct ListedCell {
    Point at;
    int state;
} ListedCell;

static int compare_chunks_of(const void *left, const void *right) {
    return point_compare(chunk_position(((const ListedCell *)left)->at),
                         chunk_position(((const ListedCell *)right)->at));
}

static void set_cell(Chunk *chunk, ListedCell cell, int color) {
    int x = (int)(cell.at.x & (CHUNK_SIDE - 1));
    int y = (int)(cell.at.y & (CHUNK_SIDE - 1));
    chunk_set(chunk, x, y, color);
    chunk_set_state(chunk, x, y, cell.state);
}

void edit_set_cells(Edit *edit, const Point *cells, const uint8_t *states, size_t count,
                    int color) {
    if (count == 0)
        return;
    ListedCell *sorted = memory_resize(NULL, count * sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = (ListedCell){cells[i], states ? states[i] : 1};
    qsort(sorted, count, sizeof *sorted, compare_chunks_of);
    for (size_t first = 0, end = 0; first < count; first = end) {
        Chunk chunk;
        chunk_clear(&chunk);
        for (; end < count && compare_chunks_of(&sorted[first], &sorted[end]) == 0; end++)
            set_cell(&chunk, sorted[end], color == CELL_DEAD ? 0 : color);
        if (color == CELL_DEAD)
            edit_kill(edit, chunk_position(sorted[first].at), &chunk.alive);
        else
            edit_paint(edit, chunk_position(sorted[first].at), &chunk);
    }
    free(sorted);
}

void edit_paint_shape(Edit *edit, const Shape *shape, int color) {
    for (size_t i = 0; i < shape_chunk_count(shape); i++) {
        Point position;
        Chunk chunk;
        shape_read_chunk(shape, i, color, &position, &chunk);
        edit_paint(edit, position, &chunk);
    }
}

void edit_paint_tree(Edit *edit, const Quadtree *tree, int color) {
    edit->tree = tree;
    edit->tree_color = color;
    edit->cells = quadtree_population(tree);
    edit->bounds = edit->painted = quadtree_bounds(tree);
    writes_add_tree(&edit->writes, tree, color);
}

// Each binary digit of the density, from the last, halves the chance of a 0 or of a 1.
static uint64_t random_row(Random *random, int percent) {
    int density = (percent << DENSITY_BITS) / 100;
    uint64_t row = 0;
    for (int digit = 0; digit < DENSITY_BITS; digit++)
        row = density >> digit & 1 ? row | random_next(random) : row & random_next(random);
    return percent == 100 ? UINT64_MAX : row;
}

void edit_sprinkle(Edit *edit, Rect area, int percent, int color, uint64_t seed) {
    Random random = {seed};
    Chunk chunk = {.color = (uint8_t)color};
    Rect positions = rect_coarsen(area, CHUNK_SHIFT);
    for (int64_t i = 0; i < positions.w * positions.h; i++) {
        Point position = {positions.x + i % positions.w, positions.y + i / positions.w};
        bitmap_from_rect(&chunk.alive, position, area);
        for (int y = 0; y < CHUNK_SIDE; y++)
            if (chunk.alive.rows[y])
                chunk.alive.rows[y] &= random_row(&random, percent);
        edit_paint(edit, position, &chunk);
    }
    edit->cells = area.w * area.h;
}

// Moves the cells right and down, by less than a chunk's side either way, and drops those that
// leave.
static void shift_bitmap(const Bitmap *from, int dx, int dy, Bitmap *to) {
    for (int y = 0; y < CHUNK_SIDE; y++) {
        uint64_t row = y - dy >= 0 && y - dy < CHUNK_SIDE ? from->rows[y - dy] : 0;
        to->rows[y] = dx >= 0 ? row << dx : row >> -dx;
    }
}

// Paints the chunk with its top-left at any cell, which spreads it over as many as four.
static void paint_at(Edit *edit, Point corner, const Chunk *chunk) {
    Rect positions = rect_coarsen((Rect){corner.x, corner.y, CHUNK_SIDE, CHUNK_SIDE}, CHUNK_SHIFT);
    Chunk part;
    part.mixed = chunk->mixed;
    part.color = chunk->color;
    part.age_bits = chunk->age_bits;
    for (int64_t y = positions.y; y < positions.y + positions.h; y++) {
        for (int64_t x = positions.x; x < positions.x + positions.w; x++) {
            int dx = (int)(corner.x - x * CHUNK_SIDE);
            int dy = (int)(corner.y - y * CHUNK_SIDE);
            shift_bitmap(&chunk->alive, dx, dy, &part.alive);
            for (int bit = 0; chunk->mixed && bit < COLOR_BITS; bit++)
                shift_bitmap(&chunk->planes[bit], dx, dy, &part.planes[bit]);
            for (int bit = 0; bit < chunk->age_bits; bit++)
                shift_bitmap(&chunk->ages[bit], dx, dy, &part.ages[bit]);
            edit_paint(edit, (Point){x, y}, &part);
        }
    }
}

bool edit_move(Edit *edit, World *world, Selection selection, Point offset, size_t max_chunks) {
    size_t first = edit->chunks.count;
    if (!edit_erase(edit, world, selection, max_chunks))
        return false;
    for (size_t i = first, end = edit->chunks.count; i < end; i++) {
        Point from = edit->chunks.positions[i];
        Chunk chunk;
        selection_read_chunk(selection, world, from, &chunk);
        paint_at(edit, (Point){from.x * CHUNK_SIDE + offset.x, from.y * CHUNK_SIDE + offset.y},
                 &chunk);
    }
    return true;
}
