// Reads a tile's blocks as cells, counts and chunks.
#include "life/tiles/tile_read.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "four block rows make a chunk row");

int tile_get(const Tile *tile, int block, int phase, int x, int y) {
    if (!(tile->alive.blocks[block][phase].rows[y] >> x & 1))
        return CELL_DEAD;
    int color = 0;
    for (int bit = 0; bit < COLOR_BITS; bit++)
        color |= (tile_plane(tile, bit)->blocks[block][phase].rows[y] >> x & 1) << bit;
    return color;
}

bool tile_is_dying(const Tile *tile, int block, int phase, int x, int y) {
    unsigned row = 0;
    for (int bit = 0; bit < tile->age_bits; bit++)
        row |= tile->ages[bit].blocks[block][phase].rows[y];
    return row >> x & 1;
}

int tile_count(Tile *tile, int phase) {
    int count = 0;
    for (unsigned left = tile->used[phase]; left;) {
        int block = blocks_take(&left);
        Block alive = tile->alive.blocks[block][phase];
        tile->used[phase] &= (uint16_t) ~((unsigned)block_is_empty(&alive) << block);
        if (tile->border)
            alive = block_and(&alive, &tile->border->inside.blocks[block][phase]);
        count += block_count(&alive);
    }
    return count;
}

int tile_count_in(const Tile *tile, int phase, Rect area) {
    if (rect_has_rect(area, tile_area(tile, phase)))
        return tile->population[phase];
    int count = 0;
    for (unsigned left = tile->used[phase]; left;) {
        int block = blocks_take(&left);
        Block inside = block_from_rect(tile_block_corner(tile, block, phase), area);
        Block alive = block_and(&tile->alive.blocks[block][phase], &inside);
        count += block_count(&alive);
    }
    return count;
}

// The colour bits are the layers between these.
enum {
    LAYER_ALIVE = -1,
    LAYER_FIRST_AGE = COLOR_BITS,
};

static const Block *block_at(const Tile *tile, int layer, int block, int phase) {
    // An unused block is empty too, but probably not in the cache.
    if (!(tile->used[phase] >> block & 1))
        return &LAYER_EMPTY.blocks[0][0];
    if (layer >= LAYER_FIRST_AGE)
        return &tile->ages[layer - LAYER_FIRST_AGE].blocks[block][phase];
    return &(layer == LAYER_ALIVE ? &tile->alive : tile_plane(tile, layer))->blocks[block][phase];
}

// Sixteen whole rows, from the four blocks that begin at `first`.
static void read_band(const Tile *tile, int layer, int first, int phase, uint64_t *rows) {
    if (!(tile->used[phase] >> first & 0xF)) {
        memset(rows, 0, BLOCK_SIDE * sizeof *rows);
        return;
    }
    Block blocks[4];
    for (int i = 0; i < 4; i++)
        blocks[i] = *block_at(tile, layer, first + i, phase);
    uint16_t quarters[BLOCK_SIDE][4];
    for (int y = 0; y < BLOCK_SIDE; y++) {
        quarters[y][0] = blocks[0].rows[y];
        quarters[y][1] = blocks[1].rows[y];
        quarters[y][2] = blocks[2].rows[y];
        quarters[y][3] = blocks[3].rows[y];
    }
    memcpy(rows, quarters, sizeof quarters);
}

// The same in phase 1, moved right to make room for the last column of the tile to the west.
static void read_shifted_band(const Tile *tile, const Tile *west, int layer, int first,
                              uint64_t *rows) {
    read_band(tile, layer, first, 1, rows);
    for (int y = 0; y < BLOCK_SIDE; y++)
        rows[y] <<= 1;
    const Block *beside = block_at(west, layer, first + 3, 1);
    if (!block_is_empty(beside))
        for (int y = 0; y < BLOCK_SIDE; y++)
            rows[y] |= beside->rows[y] >> (BLOCK_SIDE - 1);
}

static void read_layer(const Tile *tile, int layer, int phase, Bitmap *bitmap) {
    if (phase == 0) {
        for (size_t band = 0; band < 4; band++)
            read_band(tile, layer, (int)band * 4, 0, &bitmap->rows[band * BLOCK_SIDE]);
        return;
    }
    Tile *const *near = tile->neighbors[1];
    uint64_t rows[BLOCK_SIDE + TILE_SIDE];
    read_shifted_band(near[NEIGHBOR_STACKED], near[NEIGHBOR_DIAGONAL], layer, 12, rows);
    for (size_t band = 0; band < 4; band++)
        read_shifted_band(tile, near[NEIGHBOR_BESIDE], layer, (int)band * 4,
                          &rows[(band + 1) * BLOCK_SIDE]);
    memcpy(bitmap->rows, &rows[BLOCK_SIDE - 1], sizeof bitmap->rows);
}

void tile_read_chunk(const Tile *tile, int phase, Rect grid, Chunk *chunk) {
    read_layer(tile, LAYER_ALIVE, phase, &chunk->alive);
    chunk->age_bits = tile->age_bits;
    for (int bit = 0; bit < chunk->age_bits; bit++)
        read_layer(tile, LAYER_FIRST_AGE + bit, phase, &chunk->ages[bit]);
    chunk->mixed = tile->planes;
    chunk->color = chunk->mixed ? 0 : tile->color;
    for (int bit = 0; chunk->mixed && bit < COLOR_BITS; bit++)
        read_layer(tile, bit, phase, &chunk->planes[bit]);
    if (tile->border)
        chunk_clip(chunk, tile->position, grid);
    chunk_simplify(chunk);
}
