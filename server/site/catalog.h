// A catalogue: boards by name, and what they take together. The site has one of its stored boards
// other than the main one, and one of its sandboxes.
//
// At the start it knows only their names. It reads the rest in the background, one at a time.
#pragma once

#include "site/hosted.h"

typedef struct Catalog Catalog;

typedef struct CatalogConfig {
    const Hosting *hosting;
    struct Commons *commons;
    size_t max_loaded;
    // After so many days without use, a board is deleted; 0 for never.
    int64_t unedited_days, edited_days;
} CatalogConfig;

Catalog *catalog_create(const CatalogConfig *config);
// Finds the stored boards.
bool catalog_load(Catalog *catalog, Error *error);
// Has every board put away, and returns true once they all are.
bool catalog_close(Catalog *catalog);
// It is closed by now.
void catalog_destroy(Catalog *catalog);

// NULL if there is none. It may be one that is still being made.
Hosted *catalog_find(const Catalog *catalog, const char *name);
size_t catalog_count(const Catalog *catalog);
// Walks them: `for (size_t at = 0; (board = catalog_next(catalog, &at));)`. None may be added.
Hosted *catalog_next(const Catalog *catalog, size_t *at);
// Whether every stored board has been read.
bool catalog_is_complete(const Catalog *catalog);

void catalog_add(Catalog *catalog, Hosted *board);
// For those of Hosting.
void catalog_note_change(Catalog *catalog, Hosted *board);
Vacancy catalog_find_vacancy(Catalog *catalog, const Card *card, size_t world_bytes);

// Adds up the disk that the boards take, and deletes those that have expired.
void catalog_work(Catalog *catalog);
int64_t catalog_deadline_ns(const Catalog *catalog);

typedef struct CatalogStats {
    size_t boards, loaded, running, damaged;
    size_t world_bytes, store_bytes;
    int64_t max_late_ns;
} CatalogStats;

// It also tells the commons what the stores take.
CatalogStats catalog_count_up(Catalog *catalog);
