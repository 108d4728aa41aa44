// Edits to the tile map. Each comes down to patches of single blocks, or to wiping whole tiles.
#include "life/tiles/tilemap_edit.h"

#include "life/tiles/sweep.h"
#include "life/tiles/tile_read.h"

// Where a cell is kept in one phase.
typedef struct Place {
    Point tile;
    int block;
    int x, y;
} Place;

// What an edit puts in a block.
typedef struct Patch {
    Block mask; // the cells to write
    Block alive;
    Block planes[COLOR_BITS]; // unset unless the palette is mixed
    Palette palette;          // of the live cells in the mask
    int age_bits;             // how many of `ages` are set
    Block ages[AGE_BITS];
} Patch;

static Place locate(Point cell, int phase) {
    int64_t x = cell.x - phase;
    int64_t y = cell.y - phase;
    return (Place){{x >> TILE_SHIFT, y >> TILE_SHIFT},
                   (int)((y >> BLOCK_SHIFT & 3) * 4 + (x >> BLOCK_SHIFT & 3)),
                   (int)(x & (BLOCK_SIDE - 1)),
                   (int)(y & (BLOCK_SIDE - 1))};
}

int tilemap_get(TileMap *map, Point cell) {
    Place place = locate(cell, map->phase);
    const Tile *tile = tilemap_find(map, place.tile);
    return tile ? tile_get(tile, place.block, map->phase, place.x, place.y) : CELL_DEAD;
}

// Adds the cells that it changes to `changed`.
static void overwrite(Block *block, const Block *mask, const Block *source, Block *changed) {
    for (int i = 0; i < 4; i++) {
        uint64_t flips = (block->words[i] ^ source->words[i]) & mask->words[i];
        block->words[i] ^= flips;
        changed->words[i] |= flips;
    }
}

static const Block *patch_plane(const Patch *patch, int bit) {
    if (palette_is_mixed(patch->palette))
        return &patch->planes[bit];
    return patch->palette.ones >> bit & 1 ? &patch->alive : &LAYER_EMPTY.blocks[0][0];
}

// Returns the tile, or NULL if nothing changed.
static Tile *apply_patch(TileMap *map, Place place, const Patch *patch, Block *changed) {
    bool adds = !palette_is_empty(patch->palette);
    Tile *tile = adds ? tilemap_find_or_add(map, place.tile) : tilemap_find(map, place.tile);
    if (!tile)
        return NULL;
    if (!tile->planes && palette_is_mixed(palette_join(patch->palette, palette_of(tile->color))))
        tile_choose_color(tile, patch->palette, &map->plane_slabs);

    int phase = map->phase;
    int block = place.block;
    *changed = (Block){0};
    overwrite(&tile->alive.blocks[block][phase], &patch->mask, &patch->alive, changed);
    for (int bit = 0; tile->planes && bit < COLOR_BITS; bit++)
        overwrite(&tile->planes[bit].blocks[block][phase], &patch->mask, patch_plane(patch, bit),
                  changed);
    for (int bit = 0; bit < tile->age_bits; bit++)
        overwrite(&tile->ages[bit].blocks[block][phase], &patch->mask,
                  bit < patch->age_bits ? &patch->ages[bit] : &LAYER_EMPTY.blocks[0][0], changed);
    if (block_is_empty(changed))
        return NULL;

    Readers readers = tile_find_readers(block, phase, changed);
    tile->used[phase] |= 1U << block;
    tilemap_wake(map, tile, phase, readers & ALL_BLOCKS);
    tilemap_wake_neighbors(map, tile, phase, readers);
    // The block no longer follows from the other phase, even if that should not change.
    tilemap_wake(map, tile, !phase, 1U << block);
    return tile;
}

// Makes all the cells in the mask dead, or of state 1 in one colour.
static void fill_patch(Patch *patch, Block mask, int color) {
    patch->mask = mask;
    patch->alive = color == CELL_DEAD ? (Block){0} : mask;
    patch->palette = color == CELL_DEAD ? (Palette){0} : palette_of(color);
    patch->age_bits = 0;
}

// Ghosts that wait to be written. Those of a block's rim lie in a block or two, as a rule.
typedef struct GhostBatch {
    bool is_open; // else the rest is unset
    Place place;
    Patch patch;
} GhostBatch;

static void write_ghosts(TileMap *map, GhostBatch *batch) {
    Block changed;
    if (batch->is_open)
        apply_patch(map, batch->place, &batch->patch, &changed);
    batch->is_open = false;
}

static void open_batch(GhostBatch *batch, Place place) {
    batch->is_open = true;
    batch->place = place;
    fill_patch(&batch->patch, (Block){0}, CELL_DEAD);
    for (int bit = 0; bit < COLOR_BITS; bit++)
        batch->patch.planes[bit] = batch->patch.mask;
}

static void add_ghost(TileMap *map, GhostBatch *batch, Point ghost, int color) {
    if (!rect_has_point(rect_grow(map->grid, 1), ghost)) // an arena leaves it no readers
        return;
    Place place = locate(ghost, map->phase);
    if (!batch->is_open || place.block != batch->place.block ||
        !point_equal(place.tile, batch->place.tile)) {
        write_ghosts(map, batch);
        open_batch(batch, place);
    }
    Patch *patch = &batch->patch;
    patch->mask.rows[place.y] |= 1U << place.x;
    if (color == CELL_DEAD)
        return;
    patch->alive.rows[place.y] |= 1U << place.x;
    patch->palette = palette_join(patch->palette, palette_of(color));
    for (int bit = 0; bit < COLOR_BITS; bit++)
        patch->planes[bit].rows[place.y] |= (color >> bit & 1U) << place.x;
}

// Along one axis: those of a block's 16 lines, from `first` on, that begin or end the grid.
static unsigned find_rim_lines(int64_t first, int64_t start, int64_t length) {
    uint64_t near = (uint64_t)(start - first);
    uint64_t far = near + (uint64_t)length - 1;
    return (near < BLOCK_SIDE ? 1U << near : 0) | (far < BLOCK_SIDE ? 1U << far : 0);
}

void tilemap_mirror(TileMap *map, const Tile *tile, int block, const Block *cells) {
    int phase = map->phase;
    Block inside = block_and(cells, &tile->border->inside.blocks[block][phase]);
    if (block_is_empty(&inside))
        return;
    Point corner = tile_block_corner(tile, block, phase);
    Rect bounds = map->topology.bounds;
    unsigned columns = find_rim_lines(corner.x, bounds.x, bounds.w);
    unsigned rows = find_rim_lines(corner.y, bounds.y, bounds.h);
    GhostBatch batch;
    batch.is_open = false;
    for (unsigned left = columns ? UINT16_MAX : rows; left; left &= left - 1) {
        int y = __builtin_ctz(left);
        for (unsigned rim = inside.rows[y] & (rows >> y & 1 ? UINT16_MAX : columns); rim;
             rim &= rim - 1) {
            int x = __builtin_ctz(rim);
            Point cell = {corner.x + x, corner.y + y};
            if (tile->border->walls && boundaries_find_wall(map->boundaries, cell))
                continue;
            bool is_dying = tile_is_dying(tile, block, phase, x, y);
            int color = is_dying ? CELL_DEAD : tile_get(tile, block, phase, x, y);
            Point ghosts[MAX_GHOSTS];
            for (int i = topology_find_ghosts(&map->topology, cell, ghosts); i-- > 0;)
                add_ghost(map, &batch, ghosts[i], color);
        }
    }
    write_ghosts(map, &batch);
}

static void write_patch(TileMap *map, Place place, const Patch *patch) {
    Block changed;
    const Tile *tile = apply_patch(map, place, patch, &changed);
    if (!tile)
        return;
    map->emptied += block_is_empty(&tile->alive.blocks[place.block][map->phase]);
    if (tile->border && map->wraps)
        tilemap_mirror(map, tile, place.block, &changed);
}

void tilemap_set(TileMap *map, Point cell, int color) {
    Place place = locate(cell, map->phase);
    Block mask = {0};
    mask.rows[place.y] = (uint16_t)(1U << place.x);
    Patch patch;
    fill_patch(&patch, mask, color);
    write_patch(map, place, &patch);
}

void tilemap_erase(TileMap *map, Tile *tile, Rect area) {
    int phase = map->phase;
    unsigned blocks = tile->used[phase];
    if (blocks && !tile->border && rect_has_rect(area, tile_area(tile, phase))) {
        tilemap_wipe(map, tile, phase);
        tilemap_wake(map, tile, !phase, blocks); // as in apply_patch()
        map->emptied += (size_t)blocks_count(blocks);
        return;
    }
    while (blocks) {
        Place place = {.tile = tile->position, .block = blocks_take(&blocks)};
        Patch patch;
        fill_patch(&patch, block_from_rect(tile_block_corner(tile, place.block, phase), area),
                   CELL_DEAD);
        write_patch(map, place, &patch);
    }
}

// The 16 bits of a chunk's row from column `left`, which may lie before the chunk.
static uint16_t cut_row(uint64_t row, int left) {
    return (uint16_t)(left < 0 ? row << -left : row >> left);
}

static Block cut_block(const Bitmap *bitmap, int left, int top) {
    Block block = {0};
    for (int y = top < 0 ? 0 : top; y < top + BLOCK_SIDE && y < CHUNK_SIDE; y++)
        block.rows[y - top] = cut_row(bitmap->rows[y], left);
    return block;
}

static void cut_patch(Patch *patch, const Bitmap *mask, const Chunk *chunk, int left, int top) {
    patch->mask = cut_block(mask, left, top);
    Block alive = cut_block(&chunk->alive, left, top);
    patch->alive = block_and(&alive, &patch->mask);
    patch->palette = (Palette){0};
    patch->age_bits = 0;
    if (block_is_empty(&patch->alive))
        return;
    for (; patch->age_bits < chunk->age_bits; patch->age_bits++)
        patch->ages[patch->age_bits] = cut_block(&chunk->ages[patch->age_bits], left, top);
    if (!chunk->mixed)
        patch->palette = palette_of(chunk->color);
    for (int bit = 0; chunk->mixed && bit < COLOR_BITS; bit++) {
        Block plane = cut_block(&chunk->planes[bit], left, top);
        patch->planes[bit] = block_and(&plane, &patch->alive);
        patch->palette = palette_join(patch->palette, palette_of_plane(bit, &patch->alive, &plane));
    }
}

void tilemap_write_chunk(TileMap *map, Point position, const Bitmap *mask, const Chunk *chunk) {
    // In phase 1 the chunk's first row and column belong to the blocks before it.
    int first = map->phase == 0 ? 0 : 1 - BLOCK_SIDE;
    for (int top = first; top < CHUNK_SIDE; top += BLOCK_SIDE) {
        uint64_t columns = 0;
        for (int y = top < 0 ? 0 : top; y < top + BLOCK_SIDE && y < CHUNK_SIDE; y++)
            columns |= mask->rows[y];
        for (int left = first; left < CHUNK_SIDE; left += BLOCK_SIDE) {
            if (!cut_row(columns, left))
                continue;
            Patch patch;
            cut_patch(&patch, mask, chunk, left, top);
            Point corner = {position.x * CHUNK_SIDE + left, position.y * CHUNK_SIDE + top};
            write_patch(map, locate(corner, map->phase), &patch);
        }
    }
}

void tilemap_restart(TileMap *map, Grid grid, const Boundaries *boundaries) {
    tilemap_set_grid(map, grid, boundaries);
    int phase = map->phase;
    Tile *tile;
    for (size_t at = 0; (tile = map_next(&map->tiles, &at));) {
        tile_keep_only(tile, !phase, &LAYER_EMPTY);
        if (tile->border)
            tile_keep_only(tile, phase, &tile->border->inside); // the old grid's ghosts
        tile_fit_border(tile, map->grid, map->boundaries, &map->border_slabs);
        if (tile->border)
            tile_keep_only(tile, phase, &tile->border->inside);
        tilemap_wake(map, tile, 0, ALL_BLOCKS);
        tilemap_wake(map, tile, 1, ALL_BLOCKS);
    }
    for (size_t i = 0; map->wraps && i < map->awake.count; i++) {
        tile = map->awake.tiles[i];
        for (int block = 0; tile->border && block < TILE_BLOCKS; block++) {
            Block alive = tile->alive.blocks[block][phase];
            tilemap_mirror(map, tile, block, &alive);
        }
    }
    sweep_tidy(map);
}
