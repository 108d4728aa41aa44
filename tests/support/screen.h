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

// A field that must be there.
int64_t json_integer(const cJSON *object, const char *name);
const char *json_text(const cJSON *object, const char *name);
