// A chunk: 64x64 cells with their colours, the unit in which cells enter and leave a world.
//
// A cell's state is 0 if it is dead and 1 if it is alive. In a Generations rule, 2 and upward are
// dying. Its age is its state less one. Except where states are named, a dying cell counts as
// alive.
#pragma once

#include "cells/geometry.h"

#include <stddef.h>

enum {
    CHUNK_SHIFT = 6,
    CHUNK_SIDE = 1 << CHUNK_SHIFT,
    COLOR_BITS = 4,
    COLOR_COUNT = 1 << COLOR_BITS,
    AGE_BITS = 8,
    CELL_DEAD = -1,           // in place of a colour
    OWN_COLORS = COLOR_COUNT, // in place of a colour to paint in: each cell keeps its own
};

// One bit for each cell of a chunk: bit x of rows[y], the lowest bit leftmost.
typedef struct Bitmap {
    uint64_t rows[CHUNK_SIDE];
} Bitmap;

// The chunk at position (x, y) begins at cell (64x, 64y).
typedef struct Chunk {
    Bitmap alive;
    bool mixed;                // whether the colours are in `planes` rather than `color`
    uint8_t color;             // of every live cell, unless mixed
    uint8_t age_bits;          // how many of `ages` are set; 0 where no cell is dying
    Bitmap planes[COLOR_BITS]; // if mixed: bit i of each colour, and 0 where dead. Else unset.
    Bitmap ages[AGE_BITS];     // bit i of each age, and 0 where dead
} Chunk;

static inline Point chunk_position(Point cell) {
    return (Point){cell.x >> CHUNK_SHIFT, cell.y >> CHUNK_SHIFT};
}

// The cells of the chunk at `position`.
static inline Rect chunk_area(Point position) {
    return (Rect){position.x * CHUNK_SIDE, position.y * CHUNK_SIDE, CHUNK_SIDE, CHUNK_SIDE};
}

// Row y of colour plane `bit`, mixed or not.
static inline uint64_t chunk_plane_row(const Chunk *chunk, int bit, int y) {
    if (chunk->mixed)
        return chunk->planes[bit].rows[y];
    return chunk->color >> bit & 1 ? chunk->alive.rows[y] : 0;
}

// How many planes the ages of a rule with so many states take.
static inline int age_bits_for(int states) {
    return states > 2 ? 32 - __builtin_clz((unsigned)states - 2) : 0;
}

// Row y of age plane `bit`, set or not.
static inline uint64_t chunk_age_row(const Chunk *chunk, int bit, int y) {
    return bit < chunk->age_bits ? chunk->ages[bit].rows[y] : 0;
}

// How many of the chunk's first bytes mean something; a copy needs no more.
static inline size_t chunk_size(const Chunk *chunk) {
    if (!chunk->mixed && !chunk->age_bits)
        return offsetof(Chunk, planes);
    return offsetof(Chunk, ages) + chunk->age_bits * sizeof(Bitmap);
}

bool bitmap_is_empty(const Bitmap *bitmap);
int bitmap_count(const Bitmap *bitmap);
// Within the chunk; {0} if it is empty.
Rect bitmap_bounds(const Bitmap *bitmap);
// Those cells of the chunk at `position` that lie in `area`.
void bitmap_from_rect(Bitmap *bitmap, Point position, Rect area);
// Clears the bits that are not in `mask`.
void bitmap_keep(Bitmap *bitmap, const Bitmap *mask);

// Much quicker than {0}.
void chunk_clear(Chunk *chunk);
// The same, but with colour planes to draw in.
void chunk_clear_mixed(Chunk *chunk);
// The colour of the cell at (x, y) within the chunk, or CELL_DEAD.
int chunk_get(const Chunk *chunk, int x, int y);
int chunk_get_state(const Chunk *chunk, int x, int y);
// Gives it state 1, or 0 for CELL_DEAD.
void chunk_set(Chunk *chunk, int x, int y, int color);
// Of a cell that is not dead, and to a state that is not 0.
void chunk_set_state(Chunk *chunk, int x, int y, int state);
// The live cells that have that colour.
void chunk_find_color(const Chunk *chunk, int color, Bitmap *cells);
// The cells whose state is `state` or higher, which is at least 1.
void chunk_find_states(const Chunk *chunk, int state, Bitmap *cells);
// Kills those cells.
void chunk_drop_states(Chunk *chunk, int state);
// The same without changing it: returns the chunk itself, or else a copy in `spare`.
const Chunk *chunk_without_states(const Chunk *chunk, int state, Chunk *spare);
// Kills the cells that are not in `mask`.
void chunk_keep(Chunk *chunk, const Bitmap *mask);
// Kills the cells of the chunk at `position` that lie outside `area`.
void chunk_clip(Chunk *chunk, Point position, Rect area);
// The cells that are alive in both, in different colours.
void chunk_find_recolored(const Chunk *a, const Chunk *b, Bitmap *recolored);
// The same, in different colours or states.
void chunk_find_altered(const Chunk *a, const Chunk *b, Bitmap *altered);
// Whether they hold the same cells in the same colours and states.
bool chunk_equal(const Chunk *a, const Chunk *b);
// Drops the colour planes if every live cell has the same colour, and the age planes not in use.
void chunk_simplify(Chunk *chunk);
