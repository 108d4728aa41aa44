// A live cell needs each tile that sees it in either phase, and planes in those that also see
// another colour. Writing makes only those of the present phase, and the next step the rest.
#include "life/tiles/growth.h"

#include "life/world.h"

// A tile's share of the map, the lists and the summary, when it stands alone.
#define TILE_OVERHEAD_BYTES 576

// A map's values are pointers, so a colour, or TILE_MIXED, is kept as a place in this.
static char COLORS[TILE_MIXED + 1];

static size_t estimate_tile(TileMap *map, Map *counted, Point position, int coming) {
    const char *known = map_get(counted, &position);
    const Tile *tile = known ? NULL : tilemap_find(map, position);
    bool exists = known || tile;
    int color = known ? (int)(known - COLORS) : tile ? tile->color : coming;
    bool gains_planes = exists ? color != TILE_MIXED && color != coming : coming == TILE_MIXED;
    if (exists && !gains_planes)
        return 0;
    map_put(counted, &position, &COLORS[gains_planes ? TILE_MIXED : coming]);

    size_t bytes = gains_planes ? COLOR_BITS * sizeof(Layer) : 0;
    if (exists)
        return bytes;
    Rect around = rect_refine((Rect){position.x, position.y, 1, 1}, TILE_SHIFT);
    around = (Rect){around.x - 1, around.y - 1, around.w + 3, around.h + 3};
    bool is_plain = rect_has_rect(map->grid, around) && !boundaries_divide(map->boundaries, around);
    size_t border_bytes = is_plain ? 0 : sizeof(Border);
    return bytes + map->tile_slabs.item_size + TILE_OVERHEAD_BYTES + border_bytes;
}

size_t growth_estimate(TileMap *map, Map *counted, Point position, const Chunk *chunk) {
    // The tile before sees a chunk's first two rows or columns, and the tile after sees its last.
    static const uint64_t columns[] = {3, UINT64_MAX, UINT64_C(1) << (CHUNK_SIDE - 1)};
    const uint64_t *cells = chunk->alive.rows;
    uint64_t rows[] = {cells[0] | cells[1], 0, cells[CHUNK_SIDE - 1]};
    for (int y = 0; y < CHUNK_SIDE; y++)
        rows[1] |= cells[y];

    int color = chunk->mixed ? TILE_MIXED : chunk->color;
    size_t bytes = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if (rows[dy + 1] & columns[dx + 1])
                bytes +=
                    estimate_tile(map, counted, (Point){position.x + dx, position.y + dy}, color);
    return bytes;
}

size_t growth_of_chunk(int states, bool mixed) {
    return tile_size(age_bits_for(states)) + TILE_OVERHEAD_BYTES +
           (mixed ? COLOR_BITS * sizeof(Layer) : 0);
}

static double count_squares(Rect area, int shift) {
    Rect squares = rect_coarsen(area, shift);
    return (double)squares.w * (double)squares.h;
}

// Every tile is mixed, has a border, and is in lists that have yet to shrink. Every fork of the
// summary has a zoomed-out chunk for each phase.
double growth_of_area(Rect area, int states) {
    Rect seen = rect_grow(area, 3); // the ghosts, and the margins that they lie in
    double tiles = count_squares(seen, TILE_SHIFT);
    double forks = 0;
    for (int level = 1; level <= WORLD_TOP_LEVEL; level++)
        forks += count_squares(seen, TILE_SHIFT + level);
    size_t tile_bytes = growth_of_chunk(states, true) + sizeof(Border) + TILE_OVERHEAD_BYTES;
    return tiles * (double)tile_bytes +
           (forks < tiles ? forks : tiles) * PHASE_COUNT * (double)offsetof(Chunk, ages);
}
