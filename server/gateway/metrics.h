// The metrics, as Prometheus text.
#pragma once

#include "site/site.h"

typedef struct Metric {
    const char *name, *type, *help;
    double value;
} Metric;

void metrics_write(const Metric *metrics, size_t count, Buffer *text);

// Starts as {0}.
typedef struct Counters {
    int64_t received_bytes;
    int64_t sent_bytes;
    int64_t sent_messages;
    int64_t skipped_frames;
    int64_t refusals[ERROR_CODE_COUNT];
    int64_t refused_connections;
    int64_t dropped_connections;
} Counters;

typedef struct Levels {
    int64_t clients;
    size_t watched_chunks;
    size_t unsent_bytes;
} Levels;

void metrics_write_gateway(const Counters *counters, Levels levels, Buffer *text);
// `room` is the main board's.
void metrics_write_site(SiteStats site, RoomStats room, Buffer *text);
