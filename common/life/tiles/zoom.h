// Draws the zoomed-out chunks of level 1 and above from a summary.
#pragma once

#include "life/tiles/summary.h"

// Returns false, and leaves the chunk alone, if nothing lives there.
bool zoom_read_chunk(Summary *summary, int level, Point position, int phase, Chunk *chunk);
