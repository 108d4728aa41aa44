// The tile map: a world's tiles, which of them are awake, and the grid that they lie in.
//
// Where edges are joined, a ring of ghost cells just outside the grid copies the rim's cells of
// state 1, but for those inside a wall. Steps read the ghosts and never write them, and readers
// leave them out.
#pragma once

#include "base/map.h"
#include "life/tiles/counter.h"
#include "rule/rule.h"
#include "rule/topology.h"

// The struct is open because the loops of a step read it.
typedef struct TileMap {
    Map tiles;    // by position
    Tile *recent; // the last one found, if any
    Slabs tile_slabs, plane_slabs, border_slabs;

    int phase; // that of the present generation
    int states;
    const Boundaries *boundaries; // borrowed
    Rect grid; // where cells can live: the part of the rule's that is in the arena
    Topology topology;
    bool wraps;

    TileList awake;
    size_t woken;   // since the list was last sorted
    size_t emptied; // blocks, by edits since the last tidying
    Summary *summary;
    Counter *counter;
} TileMap;

// The number of states sets the size of its tiles, and cannot change.
void tilemap_init(TileMap *map, Grid grid, const Boundaries *boundaries, int states);
void tilemap_free(TileMap *map);
size_t tilemap_memory_bytes(const TileMap *map);
// The caller fits the tiles to them.
void tilemap_set_grid(TileMap *map, Grid grid, const Boundaries *boundaries);

// NULL if there is none.
Tile *tilemap_find(TileMap *map, Point position);
Tile *tilemap_find_or_add(TileMap *map, Point position);
// It must see nothing. The caller takes it off the awake list.
void tilemap_remove(TileMap *map, Tile *tile);

// Makes blocks due in the step from `phase`.
void tilemap_wake(TileMap *map, Tile *tile, int phase, unsigned blocks);
// Tells the tile's neighbours of a change to `phase`, adding and recolouring them as needed.
void tilemap_wake_neighbors(TileMap *map, Tile *tile, int phase, Readers readers);
// Kills all of the tile's cells in one phase, and wakes whatever might have read them.
void tilemap_wipe(TileMap *map, Tile *tile, int phase);
