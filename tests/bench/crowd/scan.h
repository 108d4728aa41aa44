// Picks the few things that the crowd needs out of a server's message, without parsing the rest.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The number after the first `key` (such as "\"frame\":"), or -1.
int64_t scan_number(const char *text, const char *key);

typedef struct ScannedChunk {
    int64_t column, row;
    const char *digits;
} ScannedChunk;

// Where a packed frame's chunks begin, or NULL.
const char *scan_chunks(const char *text);
// Reads the chunk at *cursor and moves past it. False at the list's end.
bool scan_next_chunk(const char **cursor, ScannedChunk *chunk);

// Lists up to `capacity` of the pixels that a sparse chunk flips, and returns how many it listed.
size_t scan_flipped(const ScannedChunk *chunk, int *pixels, size_t capacity);
