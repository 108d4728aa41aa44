// gzip, both ways.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

bool gzip_detect(const void *bytes, size_t length);

// Fills the empty `output` with every member's content. If that passes `max_bytes` it is
// ERROR_TOO_LARGE, found without taking the memory.
bool gzip_expand(const void *bytes, size_t length, size_t max_bytes, Buffer *output, Error *error);

// Appends one member.
void gzip_compress(const void *bytes, size_t length, Buffer *output);
