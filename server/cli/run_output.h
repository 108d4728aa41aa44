// Where the result of `lifeboard run` or an image of `ctl` goes, and in which form.
#pragma once

#include "pattern/pattern.h"

typedef enum OutputKind {
    OUTPUT_PATTERN,
    OUTPUT_PNG,
    OUTPUT_GIF,
} OutputKind;

typedef struct Output {
    const char *path; // NULL for standard output
    OutputKind kind;
    PatternFormat format; // of a pattern
    bool gzip;
} Output;

// From --output and --format, of which either may be NULL. The file's name gives what they do not.
bool output_choose(const char *path, const char *format, Output *output, Error *error);

// Finds what would keep the file from being written, so that a long run is not made in vain.
bool output_check(const Output *output, Error *error);

// A file is replaced whole or not at all.
bool output_write(const Output *output, const Buffer *bytes, Error *error);
