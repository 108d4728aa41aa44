// The colours of pictures, which are those of the page's dark theme.
//
// Index 0 is the paper. Then come the shades of each player's colour in turn: that of live cells,
// and in a Generations rule the fainter ones of dying cells. The last index is never used.
#pragma once

#include <stdint.h>

enum {
    PALETTE_PAPER = 0,
    PALETTE_SIZE = 256,
};

typedef struct Rgb {
    uint8_t r, g, b;
} Rgb;

// Of a cell that is not dead, in a rule with so many states. Of two cells of one colour, the older
// never has the lower index.
uint8_t palette_index(int color, int state, int states);
// Sets the entries that such a rule uses, and leaves the others.
void palette_fill(Rgb palette[PALETTE_SIZE], int states);
