// Cells for the engine's tests and benchmark to step, and a hash of what comes of them.
#pragma once

#include "base/random.h"
#include "life/world.h"

// Rows are separated by '/', and 'o' is alive.
#define BLOCK_PICTURE "oo/oo"
#define BLINKER_PICTURE "ooo"
#define GLIDER_PICTURE ".o/..o/ooo"
#define R_PENTOMINO_PICTURE ".oo/oo/.o"
#define ACORN_PICTURE ".o/...o/oo..ooo"
#define GOSPER_GUN_PICTURE                                                                         \
    "........................o/"                                                                   \
    "......................o.o/"                                                                   \
    "............oo......oo............oo/"                                                        \
    "...........o...o....oo............oo/"                                                        \
    "oo........o.....o...oo/"                                                                      \
    "oo........o...o.oo....o.o/"                                                                   \
    "..........o.....o.......o/"                                                                   \
    "...........o...o/"                                                                            \
    "............oo"

enum {
    ANY_COLOR = COLOR_COUNT // each cell gets a random one
};

// The text must be a rule.
Rule scene_rule(const char *text);
// An empty world at generation 0. `kernel` may be NULL.
World *scene_world(const char *rule, const char *kernel, int threads);

void scene_draw(World *world, Point corner, const char *picture, int color);
// Makes each cell of the area alive or dead with equal odds.
void scene_soup(World *world, Rect area, int color, Random *random);
// `side` x `side` gliders, about 200 cells apart, that all fly south-east.
void scene_gliders(World *world, int side, Random *random);
// Blocks and blinkers, 3.5 cells to each 8x8 square. The area is given in chunks.
void scene_ash(World *world, Rect positions);

// A square of 2^level cells around the origin, with a blinker in each 16x16, which the caller
// destroys.
Quadtree *scene_blinker_field(int level);

// Of every live cell's place, colour and state, and nothing else.
uint64_t scene_hash(World *world);
