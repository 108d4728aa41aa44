// The packed encoding of a chunk. docs/protocol.md gives the layout of its bits.
#pragma once

#include "base/buffer.h"
#include "protocol/records.h"

// Appends `,column,row,"text"`, which makes `after` of `before`; with NULL, of whatever is held.
void packed_write_chunk(Buffer *out, Point position, const Chunk *before, const Chunk *after);

// Appends each chunk of the overview's map that is not empty.
void packed_write_map(Buffer *out, const Overview *overview);
