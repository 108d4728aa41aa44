// A tile: its margins, colours and border.
#include "life/tiles/tile.h"

#include "base/memory.h"

enum {
    SMALLEST_LIST = 256 // tiles; a shorter one is not worth trimming
};

const Layer LAYER_EMPTY = {0};

// The part of a neighbour that a step reads: these cells of these blocks.
typedef struct Margin {
    uint16_t blocks;
    Block cells;
} Margin;

#define EACH_ROW(row)                                                                              \
    { row, row, row, row, row, row, row, row, row, row, row, row, row, row, row, row }

static const Margin WHOLE = {ALL_BLOCKS, {EACH_ROW(0xFFFF)}};

static const Margin MARGINS[PHASE_COUNT][NEIGHBOR_COUNT] = {
    {
        {0x1111, {EACH_ROW(0x0003)}},
        {0x000F, {{0xFFFF, 0xFFFF}}},
        {0x0001, {{0x0003, 0x0003}}},
    },
    {
        {0x8888, {EACH_ROW(0xC000)}},
        {0xF000, {{[14] = 0xFFFF, 0xFFFF}}},
        {0x8000, {{[14] = 0xC000, 0xC000}}},
    },
};

void tile_list_add(TileList *list, Tile *tile) {
    if (list->count == list->capacity)
        list->tiles = memory_reserve(list->tiles, &list->capacity, list->count + 1, sizeof(Tile *));
    list->tiles[list->count++] = tile;
}

void tile_list_trim(TileList *list) {
    if (list->capacity > SMALLEST_LIST && list->count < list->capacity / 8) {
        list->capacity = list->count * 2 + SMALLEST_LIST / 2;
        list->tiles = memory_resize(list->tiles, list->capacity * sizeof(Tile *));
    }
}

Readers tile_margin_reader(int block, int phase, int neighbor) {
    int toward = phase == 0 ? -1 : 1;
    unsigned column = block % 4 + (neighbor == NEIGHBOR_STACKED ? 0 : toward);
    unsigned row = block / 4 + (neighbor == NEIGHBOR_BESIDE ? 0 : toward);
    if (column < 4 && row < 4)
        return 1U << (row * 4 + column);
    if (row < 4)
        return 1U << (READERS_BESIDE_SHIFT + row);
    return 1U << (column < 4 ? READERS_STACKED_SHIFT + column : READERS_DIAGONAL_SHIFT);
}

Readers tile_find_readers(int block, int phase, const Block *cells) {
    Readers readers = block_is_empty(cells) ? 0 : 1U << block;
    for (int neighbor = 0; neighbor < NEIGHBOR_COUNT; neighbor++) {
        Block read = block_and(cells, &MARGINS[phase][neighbor].cells);
        if (!block_is_empty(&read))
            readers |= tile_margin_reader(block, phase, neighbor);
    }
    return readers;
}

static Palette survey(const Tile *tile, int phase, const Margin *part) {
    Palette seen = {0};
    for (unsigned left = tile->used[phase] & part->blocks; left && !palette_is_mixed(seen);) {
        int block = blocks_take(&left);
        Block alive = block_and(&tile->alive.blocks[block][phase], &part->cells);
        if (block_is_empty(&alive))
            continue;
        if (!tile->planes)
            return palette_of(tile->color);
        for (int bit = 0; bit < COLOR_BITS; bit++)
            seen = palette_join(
                seen, palette_of_plane(bit, &alive, &tile->planes[bit].blocks[block][phase]));
    }
    return seen;
}

Palette tile_survey_margin(const Tile *tile, int phase, int neighbor) {
    return survey(tile->neighbors[phase][neighbor], phase, &MARGINS[phase][neighbor]);
}

Palette tile_survey(const Tile *tile, int phase) {
    Palette seen = survey(tile, phase, &WHOLE);
    for (int neighbor = 0; neighbor < NEIGHBOR_COUNT && !palette_is_mixed(seen); neighbor++)
        seen = palette_join(seen, tile_survey_margin(tile, phase, neighbor));
    return seen;
}

void tile_choose_color(Tile *tile, Palette coming, Slabs *planes) {
    Palette seen = coming;
    for (int phase = 0; phase < PHASE_COUNT && !palette_is_mixed(seen); phase++)
        seen = palette_join(seen, tile_survey(tile, phase));

    if (!palette_is_mixed(seen)) {
        slabs_give(planes, tile->planes);
        tile->planes = NULL;
        tile->color = seen.ones;
    } else if (!tile->planes) {
        Layer *layers = slabs_take(planes);
        for (int bit = 0; bit < COLOR_BITS; bit++)
            layers[bit] = *tile_plane(tile, bit);
        tile->planes = layers;
        tile->color = TILE_MIXED;
    }
    tile->plain = !tile->planes && !tile->border;
}

// A wall that reaches past the grid has an edge at the rim too, since it shuts the ghosts out.
static bool is_at_wall(const Border *border, Rect sources) {
    return boundaries_divide(border->boundaries, sources) ||
           (!rect_has_rect(border->grid, sources) &&
            boundaries_find_walls(border->boundaries, sources));
}

static void draw_border(const Tile *tile, Border *border) {
    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        border->at_walls[phase] = 0;
        for (int block = 0; block < TILE_BLOCKS; block++) {
            border->changed[block] = (Block){0};
            border->inside.blocks[block][phase] =
                block_from_rect(tile_block_corner(tile, block, phase), border->grid);
            if (border->walls && is_at_wall(border, tile_block_sources(tile, block, phase)))
                border->at_walls[phase] |= 1U << block;
        }
    }
}

void tile_fit_border(Tile *tile, Rect grid, const Boundaries *boundaries, Slabs *borders) {
    slabs_give(borders, tile->border);
    tile->border = NULL;

    // Both phases, and one cell more all round so that the rim itself counts.
    Point corner = tile_block_corner(tile, 0, 0);
    Rect seen = {corner.x - 1, corner.y - 1, TILE_SIDE + 3, TILE_SIDE + 3};
    if (!rect_has_rect(grid, seen) || boundaries_divide(boundaries, seen)) {
        Border *border = tile->border = slabs_take(borders);
        border->boundaries = boundaries;
        border->grid = grid;
        border->walls = boundaries_find_walls(boundaries, seen);
        draw_border(tile, border);
    }
    tile->plain = !tile->planes && !tile->border;
}

void tile_keep_only(Tile *tile, int phase, const Layer *kept) {
    for (unsigned left = tile->used[phase]; left;) {
        int block = blocks_take(&left);
        Block *alive = &tile->alive.blocks[block][phase];
        *alive = block_and(alive, &kept->blocks[block][phase]);
        for (int bit = 0; tile->planes && bit < COLOR_BITS; bit++) {
            Block *plane = &tile->planes[bit].blocks[block][phase];
            *plane = block_and(plane, alive);
        }
        for (int bit = 0; bit < tile->age_bits; bit++) {
            Block *plane = &tile->ages[bit].blocks[block][phase];
            *plane = block_and(plane, alive);
        }
    }
}
