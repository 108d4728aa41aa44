// The seasons that a board has ended. Each keeps the image of its final cells until it has been
// filed, which is when its archive exists. An archive's own store has just its one season.
#pragma once

#include "store/store.h"

// `image` is 0 in an archive. Past MAX_LISTED_SEASONS, the oldest makes way.
void store_add_season(Store *store, const SeasonInfo *season, int64_t image);
// Lets go of its image.
void store_file_season(Store *store, int64_t number);

// Those below that number, newest first. The caller frees the list, which is never NULL.
bool store_read_seasons(Store *store, int64_t before, int64_t limit, SeasonInfo **seasons,
                        size_t *count, Error *error);

// Those that have yet to be filed.
typedef struct UnfiledSeasons {
    int64_t count;
    SeasonInfo oldest;
    int64_t image; // of that
} UnfiledSeasons;

bool store_find_unfiled_seasons(Store *store, UnfiledSeasons *unfiled, Error *error);
