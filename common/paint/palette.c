// The palette. A test holds it to web-client/model/themes.js.
#include "paint/palette.h"

#include "cells/chunk.h"

#define MAX_SHADES ((PALETTE_SIZE - 2) / COLOR_COUNT)
#define FIRST_DYING_ALPHA 0.44
#define LAST_DYING_ALPHA 0.1

static const uint32_t PAPER = 0x12151c;
static const uint32_t COLORS[COLOR_COUNT] = {
    0xe8ebf2, 0x4385ff, 0xf5484a, 0x2cc563, 0xff9436, 0xa55cf7, 0x1fdad8, 0xff6fba,
    0xa9733f, 0xc6e33a, 0x5156c9, 0xb8335f, 0x15907a, 0x7fb8ff, 0xdcaaff, 0x8a92a3,
};

static int count_shades(int states) {
    return (int)number_min(states - 1, MAX_SHADES);
}

uint8_t palette_index(int color, int state, int states) {
    int shades = count_shades(states);
    int shade = state == 1 ? 0 : 1 + (state - 2) * (shades - 1) / (states - 2);
    return (uint8_t)(1 + color * shades + shade);
}

static uint8_t blend_channel(uint32_t color, int shift, double alpha) {
    return (uint8_t)((color >> shift & 0xFF) * alpha + (PAPER >> shift & 0xFF) * (1 - alpha) + 0.5);
}

static Rgb blend(uint32_t color, double alpha) {
    return (Rgb){blend_channel(color, 16, alpha), blend_channel(color, 8, alpha),
                 blend_channel(color, 0, alpha)};
}

static double alpha_of(int shade, int shades) {
    if (shade == 0)
        return 1;
    return FIRST_DYING_ALPHA + (LAST_DYING_ALPHA - FIRST_DYING_ALPHA) * (shade - 1) / (shades - 1);
}

void palette_fill(Rgb palette[PALETTE_SIZE], int states) {
    int shades = count_shades(states);
    palette[PALETTE_PAPER] = blend(PAPER, 1);
    for (int color = 0; color < COLOR_COUNT; color++)
        for (int shade = 0; shade < shades; shade++)
            palette[1 + color * shades + shade] = blend(COLORS[color], alpha_of(shade, shades));
}
