// A quadtree as bytes. They are stored, so every later version must read them.
//
// A number is a varint: seven bits to a byte, lowest first. There are, in order:
//
//   version       1
//   plain leaves  their count, then a block each
//   mixed leaves  their count, then five blocks each: the live cells, and colour bits 0 to 3
//   branches      their count, then four ids each: NW, NE, SW and SE, all of one level
//   root          an id, of a branch of level 7 to 62 that has the origin at its middle, or 0
//   checksum      8 bytes, lowest first: quadtree_checksum() of all before it
//
// A block is 16x16 cells: 16 bits that say which rows have any, and then those rows, of 16 bits
// each with the lowest leftmost. Both go low byte first. An id is 0 for an empty square. Otherwise
// it is 64 times the node's place in its list, from 1, plus 32 for a leaf, plus 16 if the node
// holds several colours or else the one that it is shown in. Nodes of one colour are listed in
// colour 0. No node is empty or listed twice, and none names a later one.
#pragma once

#include "base/buffer.h"
#include "cells/quadtree.h"

// Appends it.
void quadtree_encode(const Quadtree *quadtree, Buffer *bytes);
// Returns NULL with ERROR_STORAGE if the bytes are damaged, and with ERROR_TOO_LARGE if
// quadtree_memory_bytes() would pass `max_bytes`. It takes about four times that while it works.
Quadtree *quadtree_decode(const void *bytes, size_t length, size_t max_bytes, Error *error);

uint64_t quadtree_checksum(const void *bytes, size_t length);
