// Comparing two worlds within an area.
#pragma once

#include "life/world.h"

typedef enum Difference {
    DIFFERENCE_NONE,
    DIFFERENCE_SOME, // cells are gone, or have other colours
    DIFFERENCE_GAIN, // a cell is alive that was not
} Difference;

// It costs what the area holds. In a vast hashed area only a rise in population counts as a gain.
Difference difference_find(World *before, World *after, Rect area);
