// The site: the process's boards, each with its room and the channel between them.
#pragma once

#include "board/config.h"
#include "room/room.h"

typedef struct Site Site;

// What it points to outlives the site.
typedef struct SiteConfig {
    Clock clock;
    Log log;
    Limiter *limiter;
    Credentials *credentials;
    size_t max_bandwidth; // bytes a second; 0 for no limit
} SiteConfig;

Site *site_create(const SiteConfig *config);
// Closes the boards. Their rooms are empty by now. Takes NULL too.
void site_destroy(Site *site);

// Returns the board's room, or NULL. Call it before the threads are started. The site gives the
// board its clock, log and limiter.
Room *site_open_board(Site *site, BoardConfig config, bool *was_stored, Error *error);

// Runs the boards on threads of their own. `notify` asks for site_work(), until they are stopped.
void site_start_threads(Site *site, Notify notify);
void site_stop_threads(Site *site);
// Or else gives each board one turn on the caller's thread, and returns when the next is due.
int64_t site_run_boards(Site *site);

// Does the rooms' work.
void site_work(Site *site);
int64_t site_deadline_ns(const Site *site);

const ViewUsage *site_view_usage(const Site *site);
