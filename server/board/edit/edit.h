// An edit: what a request comes to, as writes that no longer depend on the world.
#pragma once

#include "board/edit/chunk_list.h"
#include "board/edit/writes.h"
#include "life/shape_world.h"

// Starts as {0}.
typedef struct Edit {
    Buffer writes;
    ChunkList chunks; // all that it may change, or else more than can be undone
    int64_t cells;    // that it writes; of an erased rectangle, only the live ones count
    int64_t spared;   // live cells of an erased rectangle that it leaves, for their colour
    Rect bounds;      // of all that it writes
    bool has_bitmaps; // rather than rectangles alone
    Rect painted;     // the bounds of the cells that it makes alive
    bool has_dying;   // among those
    // What it paints in `tree_color`, and borrows. It lists no chunks for that.
    const Quadtree *tree;
    int tree_color;
} Edit;

enum {
    EVERY_COLOR = -1
};

// The live cells of an area, or only those of one colour.
typedef struct Selection {
    Rect area;
    int color; // may be EVERY_COLOR
} Selection;

void selection_read_chunk(Selection selection, World *world, Point position, Chunk *chunk);

void edit_free(Edit *edit);

// For an edit that changed nothing. One that only erases keeps its rectangles, which are short, and
// may hold cells in a replay without someone else's edits.
void edit_drop_cells(Edit *edit);
// Whether the undo log can take it back.
bool edit_is_undoable(const Edit *edit);
// In the terms of METER_EDITS. Its chunks are merged by now.
int64_t edit_cost(const Edit *edit);
// What applying it would add to the world's memory, or about `max_bytes` if that is less.
size_t edit_growth_bytes(const Edit *edit, World *world, size_t max_bytes);

void edit_kill(Edit *edit, Point position, const Bitmap *cells);
void edit_paint(Edit *edit, Point position, const Chunk *chunk);
// Gives up, and returns false, once the edit has more than `max_chunks`.
bool edit_erase(Edit *edit, World *world, Selection selection, size_t max_chunks);
// Never gives up, but stops listing chunks once they are too many to undo.
void edit_erase_unlimited(Edit *edit, World *world, Rect area);

// `color` may be CELL_DEAD. With NULL for `states`, each has state 1.
void edit_set_cells(Edit *edit, const Point *cells, const uint8_t *states, size_t count, int color);
void edit_paint_shape(Edit *edit, const Shape *shape, int color);
void edit_paint_tree(Edit *edit, const Quadtree *tree, int color);
// Paints about `percent` of the area, and counts all of it.
void edit_sprinkle(Edit *edit, Rect area, int percent, int color, uint64_t seed);
// Erases the cells, and paints them `offset` away. It gives up as edit_erase() does.
bool edit_move(Edit *edit, World *world, Selection selection, Point offset, size_t max_chunks);
