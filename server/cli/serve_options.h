// The flags of `lifeboard serve`.
#pragma once

#include "cli/endpoint_options.h"

typedef struct ServeSettings {
    EndpointSettings endpoint;
    int64_t guests; // a Role, or ABSENT
    int64_t preset; // a Preset
    int64_t threads;

    const char *pattern, *rule;
    int64_t interval_ms; // or ABSENT, for DEFAULT_INTERVAL_MS
    bool start, fresh, demo;

    int64_t rate, cell_rate;
    size_t max_memory, max_history;

    int64_t board_creators; // a Role
    int64_t max_boards, boards_per_address, board_cpu_ms, site_threads;
    size_t board_memory, site_memory, board_disk, site_disk;
    int64_t board_idle_ms, expire_unedited_days, expire_days;

    int64_t max_sandboxes, sandboxes_per_address, sandbox_cpu_ms, sandbox_idle_ms;
    size_t sandbox_memory, sandbox_history, sandbox_total_memory;
} ServeSettings;

// As options_parse(), with the defaults that depend on the machine filled in.
bool serve_options_parse(int argc, char **argv, ServeSettings *settings, ExitStatus *status);

enum {
    DEFAULT_INTERVAL_MS = 250,
};
