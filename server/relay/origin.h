// The origin: a server's offer of its site to relays. All calls come from the network thread.
#pragma once

#include "gateway/direct.h"
#include "link/bus.h"

typedef struct Origin Origin;

// What it points to outlives the origin.
typedef struct OriginConfig {
    Bus bus;
    Site *site;
    Direct *direct;
    Limiter *limiter;
    Clock clock;
    Log log;
    uint64_t seed; // from which its sessions are numbered, so that no other server has the same
} OriginConfig;

Origin *origin_create(const OriginConfig *config);
// Takes NULL too.
void origin_destroy(Origin *origin);

// Call it when the bus notifies, and once the deadline has come. Any work of the site's may bring
// that forward.
void origin_work(Origin *origin);
int64_t origin_deadline_ns(const Origin *origin);

// Tells the relays that the server is stopping. Each then lets go of it.
void origin_shut_down(Origin *origin);
size_t origin_count_relays(const Origin *origin);
// Appends them as Prometheus text.
void origin_write_metrics(const Origin *origin, Buffer *text);
