// The site: the process's boards, the threads that they run on, and the requests that concern more
// than one of them. All calls come from the network thread.
#pragma once

#include "board/config.h"
#include "site/catalog.h"

typedef struct Site Site;

// For the boards of one kind.
typedef struct PoolConfig {
    Quotas quotas;
    int64_t idle_ms;
} PoolConfig;

// What it points to outlives the site.
typedef struct SiteConfig {
    // It exists already. NULL keeps the main board in memory, and allows only sandboxes.
    const char *folder;
    Clock clock;
    Log log;
    Limiter *limiter;
    Credentials *credentials;
    size_t max_bandwidth; // bytes a second; 0 for no limit

    // With no threads, the caller runs the boards with site_run_boards().
    int threads, busy_threads;
    Notify notify; // asks for site_work()

    // For boards other than the main one.
    Role creators;
    PoolConfig boards, sandboxes;
    size_t max_loaded;
    int64_t interval_ms;
    int64_t unedited_days, edited_days; // as in CatalogConfig
} SiteConfig;

// Opens the main board, to which it gives its folder, clock, log, limiter and threads, and finds
// the others, whose seeds follow from its own. NULL on failure.
Site *site_open(const SiteConfig *config, BoardConfig main, bool *was_stored, Error *error);
// Closes the boards. Their rooms are empty by now. Takes NULL too.
void site_destroy(Site *site);

Hosted *site_main_board(const Site *site);
// NULL if there is none. The main board's name is "".
Hosted *site_find_board(const Site *site, const char *name);

// Tells the watcher of every board and sandbox that there is now; and of those that come and go
// later.
void site_name_boards(const Site *site, NameWatcher watcher);
void site_watch_names(Site *site, NameWatcher watcher);

// Gives each board that is awake one turn, and returns when the next is due.
int64_t site_run_boards(Site *site);

// Does the rooms' work, and its own.
void site_work(Site *site);
int64_t site_deadline_ns(const Site *site);

const ViewUsage *site_view_usage(const Site *site);

typedef struct SiteStats {
    CatalogStats boards, sandboxes;
} SiteStats;

SiteStats site_stats(Site *site);
