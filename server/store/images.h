// Images of whole worlds in a store.
//
// An image is written piece by piece, in transactions of its own, and counts for nothing until a
// checkpoint or a save refers to it. From then on it never changes, so several may share it.
#pragma once

#include "store/store.h"

// Unpacked. Well above the size at which a board cuts them.
#define MAX_PIECE_BYTES ((size_t)1 << 20)

typedef struct Image {
    int64_t id; // 0 until the first piece is added
    int64_t generation;
    int64_t population;
    Rule rule;
    int64_t piece_count;
} Image;

// Compresses a piece in place. It needs no store, so any thread may do it at any time.
void store_pack_piece(Buffer *piece);
// Updates the image's id and count. If the commit fails, the image must be given up.
void store_add_piece(Store *store, Image *image, const Buffer *packed);

bool store_read_image(Store *store, int64_t id, Image *image, Error *error);
// Appends the piece, unpacked. They are numbered from 0.
bool store_read_piece(Store *store, int64_t image, int64_t number, Buffer *piece, Error *error);
