// From a file's bytes, as people save and paste them, to clean text.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

// In clean text every line ends in one "\n", every kind of space is ' ', and there is no zero byte
// and no forum markup. Lines keep their numbers.
typedef struct Source {
    Buffer text;           // the caller frees it, even after a failure
    size_t expanded_bytes; // of the whole file, after any gunzip
    bool is_sample;        // the text is only that of its first SOURCE_SAMPLE_BYTES
} Source;

#define SOURCE_SAMPLE_BYTES ((size_t)8 << 20)

// On a `trial`, gzip that expands to a great deal is only measured, and gives a sample. Only what
// has passed a trial is sure not to take `max_bytes` of memory before it is refused.
bool source_decode(const void *bytes, size_t length, size_t max_bytes, bool trial, Source *source,
                   Error *error);
