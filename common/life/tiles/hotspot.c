// Finds where a tile map is changing most. What repeats every two generations does not count.
#include "life/tiles/hotspot.h"

#include "life/tiles/tile_read.h"

enum {
    MAX_SAMPLED_TILES = 4096 // anyone may ask, so a giant world must cost no more than a large one
};

static int count_due_around(const Tile *tile, int phase) {
    // Its own count twice, so that the middle of a patch beats a quiet tile beside it.
    int count = 2 * blocks_count(tile_due(tile, phase));
    for (int side = 0; count && side < PHASE_COUNT; side++)
        for (int neighbor = 0; neighbor < NEIGHBOR_COUNT; neighbor++)
            count += blocks_count(tile_due(tile->neighbors[side][neighbor], phase));
    return count;
}

const Tile *hotspot_find_tile(const TileMap *map) {
    const Tile *busiest = NULL;
    int most = 0;
    size_t stride = map->awake.count / MAX_SAMPLED_TILES + 1;
    for (size_t i = 0; i < map->awake.count; i += stride) {
        const Tile *tile = map->awake.tiles[i];
        int count = count_due_around(tile, map->phase);
        if (count <= most)
            continue;
        Chunk chunk;
        tile_read_chunk(tile, map->phase, map->grid, &chunk);
        if (!bitmap_is_empty(&chunk.alive)) {
            busiest = tile;
            most = count;
        }
    }
    return busiest;
}

static Point middle_of_blocks(unsigned blocks) {
    int count = blocks_count(blocks);
    Point sum = {0, 0};
    while (blocks) {
        int block = blocks_take(&blocks);
        sum.x += block % 4 * BLOCK_SIDE + BLOCK_SIDE / 2;
        sum.y += block / 4 * BLOCK_SIDE + BLOCK_SIDE / 2;
    }
    return count ? (Point){sum.x / count, sum.y / count} : (Point){TILE_SIDE / 2, TILE_SIDE / 2};
}

Point hotspot_find_cell(const TileMap *map, const Tile *tile) {
    Chunk chunk;
    tile_read_chunk(tile, map->phase, map->grid, &chunk);
    Point middle = middle_of_blocks(tile_due(tile, map->phase));
    Point nearest = middle;
    int64_t least = INT64_MAX;
    for (int y = 0; y < CHUNK_SIDE; y++) {
        for (uint64_t row = chunk.alive.rows[y]; row; row &= row - 1) {
            int x = __builtin_ctzll(row);
            int64_t distance = (x - middle.x) * (x - middle.x) + (y - middle.y) * (y - middle.y);
            if (distance < least) {
                nearest = (Point){x, y};
                least = distance;
            }
        }
    }
    return (Point){tile->position.x * CHUNK_SIDE + nearest.x,
                   tile->position.y * CHUNK_SIDE + nearest.y};
}
