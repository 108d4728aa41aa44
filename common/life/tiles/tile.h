// A tile: 4x4 blocks in each of two phases, the present generation and the one before.
//
// Phase 1 lies one cell right of and below phase 0. So a step from phase 0 reads only a margin of
// two cells from the east, south and south-east, and a step from phase 1 only from the west, north
// and north-west. A tile's own cells and those margins are what it "sees".
//
// As in a chunk, a dying cell counts as alive, and has an age above 0.
//
// Invariants:
// - A block that is not due already holds what a step would put there.
// - A tile exists wherever it would see a live cell. So every live chunk has a tile.
// - Unless a tile is mixed, every live cell that it sees has its colour.
#pragma once

#include "cells/block.h"
#include "life/tiles/slabs.h"
#include "rule/boundaries.h"

enum {
    TILE_SHIFT = CHUNK_SHIFT,
    TILE_SIDE = 1 << TILE_SHIFT,
    TILE_BLOCKS = 16, // in reading order; a set of them is a 16-bit mask
    ALL_BLOCKS = 0xFFFF,
    PHASE_COUNT = 2,
    TILE_MIXED = COLOR_COUNT, // in place of a colour
    CACHE_LINE = 64,
};

// The neighbours that a step reads.
enum {
    NEIGHBOR_BESIDE,   // east from phase 0, west from phase 1
    NEIGHBOR_STACKED,  // south, or north
    NEIGHBOR_DIAGONAL, // south-east, or north-west
    NEIGHBOR_COUNT,
};

// One bit for each cell. A block's phases share a cache line, since a step compares with one and
// reads the other.
typedef struct Layer {
    _Alignas(CACHE_LINE) Block blocks[TILE_BLOCKS][PHASE_COUNT];
} Layer;

// For a tile that reaches the rim of a bounded grid or an arena, lies beyond it, or sees both sides
// of a wall.
typedef struct Border {
    Layer inside;               // a step leaves the other cells as they are
    Block changed[TILE_BLOCKS]; // by steps, until their ghosts are written

    const Boundaries *boundaries;
    Rect grid;
    uint64_t walls;                 // those whose insides it sees
    uint16_t at_walls[PHASE_COUNT]; // the blocks whose step from each phase must heed them
} Border;

// The struct is open because the kernels' loops read and write it.
typedef struct Tile Tile;
struct Tile {
    // The blocks to compute in the next step from each phase. The last mask is the tile's own and
    // each neighbour has one to itself, so that threads need no locks.
    uint16_t due[PHASE_COUNT][NEIGHBOR_COUNT + 1];
    uint16_t used[PHASE_COUNT]; // the other blocks are empty
    uint8_t color;
    uint8_t age_bits; // the same in all of a map's tiles
    bool plain;       // neither mixed nor on a border
    bool awake;       // in the tile map's list of those that may be due
    // By the phase that is read. Never NULL: a blank tile stands in for a missing one.
    Tile *neighbors[PHASE_COUNT][NEIGHBOR_COUNT];

    Layer *planes; // if mixed: a layer for each colour bit, 0 where dead
    Border *border;
    Point position;

    // The counter's and the summary's.
    struct Node *leaf;
    uint32_t changed_slot; // counted from 1
    uint16_t population[PHASE_COUNT];
    bool summarized;

    Layer alive;
    Layer ages[]; // a layer for each bit, 0 where dead and outside the grid
};

typedef struct TileList {
    Tile **tiles;
    size_t count, capacity;
} TileList;

// The colours of some live cells, as far as it takes to tell none from one from several.
typedef struct Palette {
    uint8_t ones, zeros; // the colour bits that any cell has, and that any cell lacks
} Palette;

// The blocks that read some change to one phase of a tile. The low 16 bits are the tile's own.
// Above them come those of its neighbors[!phase]: four beside it, four stacked on it and one
// diagonal.
typedef uint32_t Readers;

enum {
    READERS_BESIDE_SHIFT = 16,
    READERS_STACKED_SHIFT = 20,
    READERS_DIAGONAL_SHIFT = 24,
    READERS_ALL = (1 << 25) - 1,
    READERS_GHOSTS = 1 << 25, // the change was in a border tile, so it may have ghosts
};

static inline Palette palette_of(int color) {
    return (Palette){(uint8_t)color, (uint8_t)(~color & (COLOR_COUNT - 1))};
}

// What one colour plane says about the cells in `alive`.
static inline Palette palette_of_plane(int bit, const Block *alive, const Block *plane) {
    uint64_t with = 0;
    uint64_t without = 0;
    for (int i = 0; i < 4; i++) {
        with |= alive->words[i] & plane->words[i];
        without |= alive->words[i] & ~plane->words[i];
    }
    return (Palette){(uint8_t)((with != 0) << bit), (uint8_t)((without != 0) << bit)};
}

static inline Palette palette_join(Palette a, Palette b) {
    return (Palette){a.ones | b.ones, a.zeros | b.zeros};
}

static inline bool palette_is_empty(Palette palette) {
    return !(palette.ones | palette.zeros);
}

static inline bool palette_is_mixed(Palette palette) {
    return palette.ones & palette.zeros;
}

static inline size_t tile_size(int age_bits) {
    return sizeof(Tile) + (size_t)age_bits * sizeof(Layer);
}

static inline unsigned tile_due(const Tile *tile, int phase) {
    const uint16_t *due = tile->due[phase];
    return due[0] | due[1] | due[2] | due[3];
}

static inline bool tile_is_due(const Tile *tile) {
    return tile_due(tile, 0) | tile_due(tile, 1);
}

// Whether cells of this colour, or of a tile that is TILE_MIXED, can come into its sight as it is.
static inline bool tile_admits(const Tile *tile, int color) {
    return tile->color == color || tile->color == TILE_MIXED;
}

static inline int blocks_count(unsigned blocks) {
    return __builtin_popcount(blocks);
}

// Removes the first block from the set, and returns it.
static inline int blocks_take(unsigned *blocks) {
    int first = __builtin_ctz(*blocks);
    *blocks &= *blocks - 1;
    return first;
}

// Those of the readers that are in one neighbour, as a set of its blocks.
static inline unsigned readers_beyond(Readers readers, int phase, int neighbor) {
    static const uint16_t column[16] = {0x0000, 0x0001, 0x0010, 0x0011, 0x0100, 0x0101,
                                        0x0110, 0x0111, 0x1000, 0x1001, 0x1010, 0x1011,
                                        0x1100, 0x1101, 0x1110, 0x1111};
    // Phase 0 is read by the last column and row of the tiles before, phase 1 by the first.
    if (neighbor == NEIGHBOR_BESIDE)
        return (unsigned)column[readers >> READERS_BESIDE_SHIFT & 0xF] << (phase == 0 ? 3 : 0);
    if (neighbor == NEIGHBOR_STACKED)
        return (readers >> READERS_STACKED_SHIFT & 0xF) << (phase == 0 ? 12 : 0);
    return (readers >> READERS_DIAGONAL_SHIFT & 1) << (phase == 0 ? 15 : 0);
}

extern const Layer LAYER_EMPTY;

// The live cells that have the colour bit, whether the tile is mixed or not.
static inline const Layer *tile_plane(const Tile *tile, int bit) {
    if (tile->planes)
        return &tile->planes[bit];
    return tile->color >> bit & 1 ? &tile->alive : &LAYER_EMPTY;
}

// The block's top left cell.
static inline Point tile_block_corner(const Tile *tile, int block, int phase) {
    return (Point){tile->position.x * TILE_SIDE + (int64_t)(block % 4) * BLOCK_SIDE + phase,
                   tile->position.y * TILE_SIDE + (int64_t)(block / 4) * BLOCK_SIDE + phase};
}

// The cells that the step of a block from `phase` reads.
static inline Rect tile_block_sources(const Tile *tile, int block, int phase) {
    Point corner = tile_block_corner(tile, block, !phase);
    return (Rect){corner.x - 1, corner.y - 1, BLOCK_SIDE + 2, BLOCK_SIDE + 2};
}

// Where its own cells lie in one phase.
static inline Rect tile_area(const Tile *tile, int phase) {
    Point corner = tile_block_corner(tile, 0, phase);
    return (Rect){corner.x, corner.y, TILE_SIDE, TILE_SIDE};
}

// The positions of the tiles whose own cells meet the area in one phase.
static inline Rect tile_positions(Rect area, int phase) {
    return rect_coarsen((Rect){area.x - phase, area.y - phase, area.w, area.h}, TILE_SHIFT);
}

void tile_list_add(TileList *list, Tile *tile);
// Gives back the memory of a list that has become much shorter.
void tile_list_trim(TileList *list);

// The one block that reads a block's margin toward `neighbor`.
Readers tile_margin_reader(int block, int phase, int neighbor);
// All that read these cells of a block.
Readers tile_find_readers(int block, int phase, const Block *cells);

// What the tile sees in one phase.
Palette tile_survey(const Tile *tile, int phase);
// What it sees of one neighbour.
Palette tile_survey_margin(const Tile *tile, int phase, int neighbor);
// Gives the tile the one colour of all that it sees and of `coming`, or else planes.
void tile_choose_color(Tile *tile, Palette coming, Slabs *planes);
// Gives the tile a border if it needs one in a grid of these bounds, and takes away any other. It
// borrows the boundaries.
void tile_fit_border(Tile *tile, Rect grid, const Boundaries *boundaries, Slabs *borders);
// Kills the cells of one phase that are not in `kept`.
void tile_keep_only(Tile *tile, int phase, const Layer *kept);
