// Totals: what the summary knows of the cells in a square.
#pragma once

#include "cells/thumbnail.h"

typedef struct Totals {
    uint64_t stamp; // the sum of a keyed hash of each live chunk
    int64_t population;
    Rect bounds;
    Thumbnail thumbnail;
} Totals;

// `key` seeds the stamp. Spoils the chunk.
Totals totals_of_chunk(uint64_t key, Point position, Chunk *chunk);
int totals_count_color(const Chunk *chunk, int color);
