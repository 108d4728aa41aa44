// Pieces of incoming messages that cannot be taken yet, in the order in which they came.
#pragma once

#include "base/buffer.h"

#include <stdbool.h>

typedef struct Piece {
    const char *bytes;
    size_t length;
    bool last; // of its message
} Piece;

// Starts as {0}.
typedef struct Pieces {
    Buffer kept;
    size_t taken;
} Pieces;

void pieces_free(Pieces *pieces);
void pieces_add(Pieces *pieces, Piece piece);
// The oldest, whose bytes last until the next call. False if there is none.
bool pieces_take(Pieces *pieces, Piece *piece);
bool pieces_are_empty(const Pieces *pieces);
// About the memory of those that are left.
size_t pieces_bytes(const Pieces *pieces);
