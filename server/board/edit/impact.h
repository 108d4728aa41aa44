// The impact of writes: which cells they would really change in a world.
#pragma once

#include "board/edit/writes.h"

// Starts as {0}.
typedef struct Impact {
    int64_t cells;           // that are born, die, or get another colour or state
    unsigned removed_colors; // a bit for each colour that those of them have which are alive now
    size_t chunks;           // of the world, that had to be searched for
} Impact;

// Adds what the writes of one edit would do, and leaves the world alone. Once the impact has more
// than `max_chunks`, the rest of it is incomplete.
void impact_add(Impact *impact, WriteReader writes, World *world, size_t max_chunks);

// A bit for each colour that the writes paint chunks in.
unsigned impact_painted_colors(WriteReader writes);
