// gzip, both ways.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

bool gzip_detect(const void *bytes, size_t length);

// Counts the content of all the members in *total, and fills the empty `output` with its first
// `keep_bytes`. Content that passes `max_bytes` is ERROR_TOO_LARGE.
bool gzip_expand(const void *bytes, size_t length, size_t max_bytes, size_t keep_bytes,
                 Buffer *output, size_t *total, Error *error);

// Appends one member.
void gzip_compress(const void *bytes, size_t length, Buffer *output);
