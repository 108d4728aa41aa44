// RLE's header line, "x = 3, y = 3, rule = B3/S23", and the comments that mean something.
#pragma once

#include "pattern/reader.h"

// Whether the line begins with a header that has both x and y.
bool rle_header_begins(Span line);
// Where a header lies that is within prose or lacks its size, or NULL.
const char *rle_header_find_loose(Span line);

// What the header and the comments say together.
typedef struct RleLayout {
    Span items;   // up to the '!' or the end of the text, with any comment lines among them
    Point corner; // of the encoded rectangle
    int64_t rows; // as the header claims, or 0
} RleLayout;

// Also sets the rule and the generation.
bool rle_header_read(Reader *reader, RleLayout *layout);
