// The packed encoding of a chunk. docs/protocol.md gives the layout of its bits.
#pragma once

#include "base/buffer.h"
#include "cells/chunk.h"

// Appends `,column,row,"text"`, which makes `after` of `before`; with NULL, of whatever is held.
void packed_write_chunk(Buffer *out, Point position, const Chunk *before, const Chunk *after);
// The same as though dying cells were dead, for clients that know only two states.
void packed_write_live_cells(Buffer *out, Point position, const Chunk *before, const Chunk *after);
