// The welcome scene.
#include "board/demo.h"

#include "base/memory.h"
#include "board/edit/chunk_list.h"
#include "life/shape_world.h"
#include "pattern/pattern.h"

#include <assert.h>
#include <string.h>

// Long enough for the first ships to reach the eater, so that the scene opens in full flow.
#define REHEARSED_GENERATIONS (4 * DEMO_PERIOD)

typedef struct Exhibit {
    Point corner; // the top-left of its bounding box
    int color;
    const char *rle;
} Exhibit;

static const Exhibit EXHIBITS[] = {
    // Three Gosper guns. Their gliders meet to make lightweight spaceships, which an eater eats.
    {{-68, -35},
     1,
     "25bo$25bobo$8b2o18b2o4b2o$6bo3bo17b2o4b2o$2o3bo5bo16b2o$"
     "2o2b2obo3bo8bo4bobo$5bo5bo9bo3bo$6bo3bo5bo2b3o$8b2o!"},
    {{-63, 27},
     2,
     "8bo9b2o$7bobo7b4o$6bob2o5b3o2bo2bobo$2o3b2ob2o9b2o2bo2bo$2o4bob2o6bo9b2o$"
     "7bobo5bo8bo3b2o4b2o$8bo6bo10b2o6b2o$23bo2bo$23bobo!"},
    {{-8, -36},
     5,
     "13bo$12bobo$2o9bo3b2o6b2o$2o9bo3bob2o4bobo$11bo3bob3o4b3o7b2o$"
     "12bobob2o2bo4b3o6b2o$13bo4b2o4b3o$23bobo$23b2o!"},
    {{64, 2}, 15, "2o$obo$2bo$2b2o!"},

    // Oscillators, beginning with two pulsars.
    {{-57, -6},
     7,
     "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$"
     "2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!"},
    {{54, -35},
     6,
     "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$"
     "2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!"},
    {{33, -33}, 4, "6ob2o$6ob2o$7b2o$2o5b2o$2o5b2o$2o5b2o$2o$2ob6o$2ob6o!"}, // galaxy
    {{17, -14}, 3, "2bo4bo$2ob4ob2o$2bo4bo!"},                               // pentadecathlon
    {{38, -16}, 14, "3o$3o$3o$3b3o$3b3o$3b3o!"},                             // figure eight
    {{57, -16}, 9, "3b2o$2bo2bo$bo4bo$o6bo$o6bo$bo4bo$2bo2bo$3b2o!"},        // octagon
    {{-11, 29}, 13, "2o$2o$2b2o$2b2o!"},                                     // beacon
    {{-11, 20}, 4, "b3o$3o!"},                                               // toad
    {{-2, 24}, 6, "2bo$obo$bobo$bo!"},                                       // clock
    {{-18, -22}, 7, "3o!"},                                                  // blinker

    // Still lifes, and LIFE in blocks.
    {{-57, -17}, 4, "b2o$o2bo$b2o!"},      // beehive
    {{-48, -18}, 3, "b2o$o2bo$bobo$2bo!"}, // loaf
    {{-57, 14}, 6, "b2o$o2bo$o2bo$b2o!"},  // pond
    {{-48, 15}, 14, "2o$obo$bo!"},         // boat
    {{10, 16}, 2, "2o$2o3$2o$2o3$2o$2o3$2o$2o3$2o2b2o2b2o$2o2b2o2b2o!"},
    {{25, 16}, 4, "2o2b2o2b2o$2o2b2o2b2o3$4b2o$4b2o3$4b2o$4b2o3$4b2o$4b2o3$2o2b2o2b2o$2o2b2o2b2o!"},
    {{40, 16}, 3, "2o2b2o2b2o$2o2b2o2b2o3$2o$2o3$2o2b2o$2o2b2o3$2o$2o3$2o$2o!"},
    {{55, 16}, 1, "2o2b2o2b2o$2o2b2o2b2o3$2o$2o3$2o2b2o$2o2b2o3$2o$2o3$2o2b2o2b2o$2o2b2o2b2o!"},
};

static void set_out(World *world) {
    const PatternLimits limits = {PATTERN_MAX_TEXT_BYTES, SIZE_MAX};
    for (size_t i = 0; i < ARRAY_LENGTH(EXHIBITS); i++) {
        const Exhibit *exhibit = &EXHIBITS[i];
        Pattern pattern;
        Error error;
        bool read = pattern_read(exhibit->rle, strlen(exhibit->rle), &limits, &pattern, &error);
        assert(read);
        Rect bounds = shape_bounds(pattern.shape);
        shape_move(pattern.shape, exhibit->corner.x - bounds.x, exhibit->corner.y - bounds.y);
        shape_paint(pattern.shape, world, exhibit->color);
        pattern_free(&pattern);
    }
}

void demo_paint(World *world) {
    World *rehearsal = world_create(&(WorldConfig){0}, world_rule(world), 0);
    set_out(rehearsal);
    world_step(rehearsal, REHEARSED_GENERATIONS);

    ChunkList chunks = {0};
    chunk_list_find(&chunks, rehearsal, RECT_EVERYWHERE, SIZE_MAX);
    chunk_list_copy_cells(&chunks, rehearsal, world);
    chunk_list_free(&chunks);
    world_destroy(rehearsal);
}
