// The metrics, as Prometheus text.
#pragma once

#include "site/site.h"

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
    SiteStats site;
} Levels;

void metrics_write(const Counters *counters, Levels levels, RoomStats room, Buffer *text);
