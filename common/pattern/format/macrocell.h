// Reads macrocell, and gives its writers what they share of the format.
//
// Each line is a node of a quadtree, numbered from 1; 0 is an empty one. A node of level k is a
// square of side 2^k: either an 8x8 leaf drawn with '.', '*' and '$', or "k nw ne sw se", in
// which the quarters of level 1 are states. The last node is the root. It is centred on the origin,
// but one row lower.
#pragma once

#include "pattern/reader.h"

enum {
    MACROCELL_LEAF_LEVEL = 3,
    MACROCELL_LEAF_SIDE = 1 << MACROCELL_LEAF_LEVEL,
    MACROCELL_MAX_LEVEL = 63, // the first to hold all of RECT_EVERYWHERE
    MACROCELL_ROW_OFFSET = 1,
};

bool macrocell_read(Reader *reader);

// Appends "k nw ne sw se", with no line end.
static inline void macrocell_write_branch(Buffer *text, int level, const int64_t quarters[4]) {
    buffer_append_integer(text, level);
    for (int i = 0; i < 4; i++) {
        buffer_append_char(text, ' ');
        buffer_append_integer(text, quarters[i]);
    }
}
