// What a client holds of the board, kept from its frames in either encoding. A frame that breaks
// the protocol ends the process.
#pragma once

#include "base/map.h"
#include "life/world.h"

#include <cjson/cJSON.h>

// Starts as screen_make().
typedef struct Screen {
    Map pictures; // by position
    Rect view;    // in cells
    int level;
    int64_t generation;
    int64_t population;
    int64_t snapshots, diffs;
} Screen;

Screen screen_make(void);
void screen_free(Screen *screen);

void screen_apply(Screen *screen, const cJSON *frame);

// The colour of a pixel, or CELL_DEAD.
int screen_get(const Screen *screen, Point pixel);
// Whether it shows exactly what the world has in its view.
bool screen_shows(const Screen *screen, World *world);

// The same for two that are equal. The second is of what that view of the world would show.
uint64_t screen_hash(const Screen *screen);
uint64_t screen_hash_world(Rect view, int level, World *world);

// A field that must be there.
int64_t json_integer(const cJSON *object, const char *name);
const char *json_text(const cJSON *object, const char *name);
