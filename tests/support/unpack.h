// A decoder of the packed encoding, written from docs/protocol.md and sharing nothing with the
// encoder.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    PICTURE_SIDE = 64,
    PICTURE_PIXELS = PICTURE_SIDE * PICTURE_SIDE,
};

// One chunk.
typedef struct Picture {
    uint8_t pixels[PICTURE_PIXELS]; // 0 where dark, else the colour plus 1
    uint8_t ages[PICTURE_PIXELS];
} Picture;

// False if the text is malformed, or has digits left over.
bool unpack_chunk(const char *text, Picture *picture);
