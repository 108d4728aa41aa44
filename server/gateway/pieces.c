// Each piece is kept after a header.
#include "gateway/pieces.h"

#include <string.h>

typedef struct PieceHeader {
    size_t length;
    bool last;
} PieceHeader;

void pieces_free(Pieces *pieces) {
    buffer_free(&pieces->kept);
    pieces->taken = 0;
}

void pieces_add(Pieces *pieces, Piece piece) {
    buffer_drop_front(&pieces->kept, pieces->taken);
    pieces->taken = 0;
    buffer_append(&pieces->kept, &(PieceHeader){piece.length, piece.last}, sizeof(PieceHeader));
    buffer_append(&pieces->kept, piece.bytes, piece.length);
}

bool pieces_take(Pieces *pieces, Piece *piece) {
    if (pieces_are_empty(pieces)) {
        pieces_free(pieces);
        return false;
    }
    PieceHeader header;
    memcpy(&header, pieces->kept.data + pieces->taken, sizeof header);
    *piece = (Piece){pieces->kept.data + pieces->taken + sizeof header, header.length, header.last};
    pieces->taken += sizeof header + header.length;
    return true;
}

bool pieces_are_empty(const Pieces *pieces) {
    return pieces_bytes(pieces) == 0;
}

size_t pieces_bytes(const Pieces *pieces) {
    return pieces->kept.length - pieces->taken;
}
