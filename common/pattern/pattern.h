// Pattern files: the one reader, which knows each format by its content, and the writers.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "cells/quadtree.h"
#include "rule/boundaries.h"
#include "rule/rule.h"

// Its cells are in one of `shape` and `tree`, which it owns, in the place that the file gives them.
// They have only states that its rule has.
typedef struct Pattern {
    Shape *shape;
    Quadtree *tree; // for a pattern that is too large to expand, or far smaller as it is
    Rule rule;      // B3/S23, or the default rule, unless the file names one
    bool has_rule;
    int64_t generation;
    Boundaries boundaries; // of the world that it was copied from; no file has any
    // What a person should know although it loaded, parted by "; ". Usually empty.
    char warning[1024];
} Pattern;

// Past either, reading ends in ERROR_TOO_LARGE before the memory is taken.
typedef struct PatternLimits {
    size_t max_text_bytes;   // after gunzip
    size_t max_memory_bytes; // of the shape or the tree
} PatternLimits;

typedef struct PatternOptions {
    // The text is read as though it named this rule, whatever it does name.
    const Rule *forced_rule;
    // If this is a Generations rule, text that names no rule is read in it, so that its cells keep
    // their states. The grid is left out, and `has_rule` stays false.
    const Rule *default_rule;
    // A large two-state macrocell file gives a tree. Making that takes up to four times the limit.
    bool may_give_tree;
} PatternOptions;

#define PATTERN_MAX_TEXT_BYTES ((size_t)256 << 20)
#define PATTERN_MAX_GENERATION (INT64_C(1) << 60)

// Reads the whole pattern or nothing. Broken text is ERROR_BAD_PATTERN, with line and column; a
// format or rule that we do not run is ERROR_UNSUPPORTED, by name.
bool pattern_read(const void *bytes, size_t length, const PatternLimits *limits, Pattern *pattern,
                  Error *error);
// The same, with options.
bool pattern_read_with(const void *bytes, size_t length, const PatternLimits *limits,
                       PatternOptions options, Pattern *pattern, Error *error);
// Takes a {0} pattern too.
void pattern_free(Pattern *pattern);
// For one on the heap. Takes NULL too.
void pattern_destroy(Pattern *pattern);

// Stops at INT64_MAX.
int64_t pattern_population(const Pattern *pattern);
// {0} if it is empty.
Rect pattern_bounds(const Pattern *pattern);
// Puts a shape in place of its tree, if it has one. If that would take more than `max_bytes`, it
// fails at once with ERROR_TOO_LARGE and a message that points to mc.
bool pattern_expand(Pattern *pattern, size_t max_bytes, Error *error);

typedef enum PatternFormat {
    FORMAT_RLE,
    FORMAT_PLAINTEXT,
    FORMAT_LIFE105,
    FORMAT_LIFE106,
    FORMAT_MACROCELL,
} PatternFormat;

// From "rle", "cells", "life105", "life106" or "mc".
bool pattern_format_from_name(const char *name, PatternFormat *format, Error *error);

// Appends the pattern as text, or nothing: it is ERROR_TOO_LARGE if that would pass `max_bytes`.
// With dying cells, any format but RLE and macrocell is ERROR_UNSUPPORTED.
// Only macrocell is written from a tree. For the others it is expanded, within that much memory
// or 32 MiB, whichever is more.
bool pattern_write(const Pattern *pattern, PatternFormat format, size_t max_bytes, Buffer *text,
                   Error *error);

// What a person should know about the pattern written in this format, or NULL.
const char *pattern_write_caveat(const Pattern *pattern, PatternFormat format);
