// From a file's bytes, as people save and paste them, to clean text.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

// Fills the empty `text`, which the caller frees either way. In clean text every line ends in one
// "\n", every kind of space is ' ', and there is no zero byte and no forum markup. Lines keep their
// numbers.
bool source_decode(const void *bytes, size_t length, size_t max_bytes, Buffer *text, Error *error);
