// What the views of all boards take together, so that their limits hold for the process.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Starts as {0}. Mirrors and feeds keep it up to date.
typedef struct ViewUsage {
    size_t versions; // of chunks, gone ones and those held by messages included
    size_t text_bytes;
    int64_t live_chunks;
    int64_t watched_zones; // empty ones included, which only a board holds
    int64_t unshown_zones; // of large views that have been granted, and not yet shown
    int64_t thin_views;
} ViewUsage;
