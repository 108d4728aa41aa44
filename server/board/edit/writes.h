// Writes: changes to a world that mean the same whatever it holds, as a run of bytes. Journal
// entries, the pieces of an image and undo records all take this form; docs/storage.md gives it.
#pragma once

#include "base/buffer.h"
#include "life/world.h"

typedef enum WriteKind {
    WRITE_ERASE = 'E',      // kills every cell in `area`
    WRITE_KILL = 'K',       // kills the cells at `position` that are alive in `chunk`
    WRITE_PAINT = 'P',      // makes them alive instead, in the chunk's colours and states
    WRITE_TREE = 'T',       // makes the cells of `tree` alive, in its `color`
    WRITE_RULE = 'R',       // sets `rule`, and drops the cells outside its grid or its states
    WRITE_BOUNDARIES = 'B', // sets `boundaries`, and drops the cells outside their arena
} WriteKind;

typedef struct Write {
    WriteKind kind;
    Rect area;
    Point position;
    Chunk chunk;
    Rule rule;
    Boundaries boundaries;
    struct {
        const char *bytes; // encoded; they are the reader's
        size_t length;
        int color; // may be OWN_COLORS
    } tree;
} Write;

// Each appends one write, unless it would write no cell.
void writes_add_erase(Buffer *writes, Rect area);
void writes_add_kill(Buffer *writes, Point position, const Bitmap *cells);
void writes_add_paint(Buffer *writes, Point position, const Chunk *chunk);
void writes_add_tree(Buffer *writes, const Quadtree *tree, int color);
void writes_add_rule(Buffer *writes, const Rule *rule);
void writes_add_boundaries(Buffer *writes, const Boundaries *boundaries);

typedef struct WriteReader {
    const char *bytes;
    size_t left;
    bool broken; // the bytes made no sense
} WriteReader;

static inline WriteReader writes_read(const Buffer *writes) {
    return (WriteReader){writes->data, writes->length, false};
}

// Returns false at the end, or once the reader is broken.
bool writes_next(WriteReader *reader, Write *write);
// The cells of a WRITE_TREE, for the caller to destroy. NULL if they are damaged.
Quadtree *writes_decode_tree(const Write *write);

// It may stop part way: with ERROR_STORAGE if they make no sense, and with ERROR_TOO_LARGE if a
// tree or a change of grid or boundaries does not fit in the world's memory. They can then be
// applied again whole.
ErrorCode writes_apply(WriteReader reader, World *world);
int64_t writes_count(WriteReader reader);
// Whether they give any cell that state, which is 2 or more, or a higher one.
bool writes_have_state(WriteReader reader, int state);
// Whether they write any cell in the area, to any effect or none.
bool writes_touch(WriteReader reader, Rect area);
