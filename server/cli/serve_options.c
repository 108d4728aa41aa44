// The flags of `lifeboard serve`.
#include "cli/serve_options.h"

#include "base/memory.h"
#include "base/number.h"
#include "protocol/request.h"
#include "system/limits.h"
#include "system/machine.h"

#define FIELD(name) offsetof(ServeSettings, name)

enum {
    MAX_THREADS = 64,
    MAX_BOARDS = 100000,
    MAX_DAYS = 36500,
    DEFAULT_BOARDS_PER_ADDRESS = 250,
    DEFAULT_SANDBOXES_PER_ADDRESS = 100,
};

static const Option OPTIONS[] = {
    ACCESS_OPTIONS,
    ENDPOINT_OPTIONS,
    {"guests", "ROLE", OPTION_CHOICE, FIELD(guests), "the role of those without a token",
     .choices = ROLE_NAMES, .otherwise = "as stored, else editor"},
    {"preset", "NAME", OPTION_CHOICE, FIELD(preset),
     "settings for a main board that has none yet; public is for an open one that runs unattended",
     .choices = PRESET_NAMES, .preset = "none"},
    {"threads", "N", OPTION_INTEGER, FIELD(threads), "threads that step the world", .min = 1,
     .max = MAX_THREADS, .otherwise = "one for each core"},

    {"pattern", "FILE", OPTION_TEXT, FIELD(pattern), "its cells, in any format that we read",
     .otherwise = "empty",
     .heading = "How a new board begins (a stored one ignores all but --fresh)"},
    {"rule", "RULE", OPTION_TEXT, FIELD(rule), "its rule and grid, such as B3/S23:T512,512",
     .otherwise = "the pattern's, else B3/S23"},
    {"interval-ms", "N", OPTION_INTEGER, FIELD(interval_ms), "time between ticks; 0 is flat out",
     .otherwise = "250", .max = 60000},
    {"start", NULL, OPTION_SWITCH, FIELD(start), "begin running", .preset = "off"},
    {"demo", NULL, OPTION_SWITCH, FIELD(demo), "with no pattern, begin as a running welcome scene",
     .preset = "off"},
    {"fresh", NULL, OPTION_SWITCH, FIELD(fresh), "save the stored board and begin a new game",
     .preset = "off"},

    CONNECTION_LIMIT_OPTIONS,
    {"rate", "N", OPTION_INTEGER, FIELD(rate), "requests a second per connection; 0 for no limit",
     .preset = "100", .max = 1000000000},
    {"cell-rate", "N", OPTION_INTEGER, FIELD(cell_rate),
     "cells a player may edit in a second; 0 for no limit", .preset = "20000", .max = 1000000000},
    {"max-memory", "SIZE", OPTION_SIZE, FIELD(max_memory), "memory for the world", .min = 64 * KIB,
     .otherwise = "half of the machine's or container's, at most 4G"},
    {"max-history", "SIZE", OPTION_SIZE, FIELD(max_history), "disk for the history",
     .preset = "1G"},

    {"board-creators", "ROLE", OPTION_CHOICE, FIELD(board_creators),
     "the role on the main board that it takes to create one", .choices = ROLE_NAMES,
     .preset = "editor", .heading = "Other boards than the main one"},
    {"max-boards", "N", OPTION_INTEGER, FIELD(max_boards),
     "how many there may be; 0 turns them off", .preset = "1000", .max = MAX_BOARDS},
    {"boards-per-address", "N", OPTION_INTEGER, FIELD(boards_per_address),
     "how many one address may have made; 0 for no limit", .max = MAX_BOARDS,
     .otherwise = "250, or 0 if --cell-rate or --max-per-address is 0"},
    {"board-memory", "SIZE", OPTION_SIZE, FIELD(board_memory), "memory for the world of each",
     .min = 64 * KIB, .preset = "64M"},
    {"site-memory", "SIZE", OPTION_SIZE, FIELD(site_memory), "for all their worlds",
     .min = 64 * KIB, .otherwise = "a quarter of the machine's or container's, at most 2G"},
    {"board-disk", "SIZE", OPTION_SIZE, FIELD(board_disk), "disk for each, saves included",
     .min = MIB, .preset = "64M"},
    {"site-disk", "SIZE", OPTION_SIZE, FIELD(site_disk), "for them all", .min = MIB,
     .preset = "4G"},
    {"board-cpu-ms", "N", OPTION_INTEGER, FIELD(board_cpu_ms),
     "processor time for each in an hour; 0 for no limit", .preset = "900000", .max = 3600000},
    {"site-threads", "N", OPTION_INTEGER, FIELD(site_threads), "threads that the busy ones share",
     .min = 1, .max = MAX_THREADS, .otherwise = "half of --threads"},
    {"board-idle-ms", "N", OPTION_INTEGER, FIELD(board_idle_ms),
     "how long one stays awake, and runs on, with nobody there", .preset = "300000",
     .max = INT32_MAX},
    {"expire-unedited-days", "N", OPTION_INTEGER, FIELD(expire_unedited_days),
     "delete one that began empty and was never edited, after so long unused; 0 for never",
     .preset = "30", .max = MAX_DAYS},
    {"expire-days", "N", OPTION_INTEGER, FIELD(expire_days), "the same for any other",
     .preset = "0", .max = MAX_DAYS},

    {"max-sandboxes", "N", OPTION_INTEGER, FIELD(max_sandboxes),
     "how many there may be; 0 turns them off", .preset = "500", .max = MAX_BOARDS,
     .heading = "Sandboxes, which are private boards in memory"},
    {"sandboxes-per-address", "N", OPTION_INTEGER, FIELD(sandboxes_per_address),
     "how many one address may have; 0 for no limit", .max = MAX_BOARDS,
     .otherwise = "100, or 0 if --cell-rate or --max-per-address is 0"},
    {"sandbox-memory", "SIZE", OPTION_SIZE, FIELD(sandbox_memory), "memory for the world of each",
     .min = 64 * KIB, .preset = "32M"},
    {"sandbox-history", "SIZE", OPTION_SIZE, FIELD(sandbox_history),
     "memory for the history of each, saves included", .min = MIB, .preset = "16M"},
    {"sandbox-total-memory", "SIZE", OPTION_SIZE, FIELD(sandbox_total_memory),
     "for them all: half for worlds, and half for histories", .min = MIB,
     .otherwise = "an eighth of the machine's or container's, at most 1G"},
    {"sandbox-cpu-ms", "N", OPTION_INTEGER, FIELD(sandbox_cpu_ms),
     "processor time for each in an hour; 0 for no limit", .preset = "600000", .max = 3600000},
    {"sandbox-idle-ms", "N", OPTION_INTEGER, FIELD(sandbox_idle_ms),
     "how long one lasts with nobody there", .preset = "600000", .min = 1000, .max = INT32_MAX},

    NATS_OPTIONS,
};

static const Usage USAGE = {
    .command = "serve",
    .description = "Hosts the main board, and those that people create. Each flag is also an "
                   "environment variable, such as LIFEBOARD_ADMIN_TOKEN for --admin-token, and the "
                   "flag wins.",
    .options = OPTIONS,
    .option_count = ARRAY_LENGTH(OPTIONS),
    .has_variables = true,
};

bool serve_options_parse(int argc, char **argv, ServeSettings *settings, ExitStatus *status) {
    Operands operands;
    settings->guests = settings->interval_ms = ABSENT;
    settings->boards_per_address = settings->sandboxes_per_address = ABSENT;
    if (!options_parse(&USAGE, argc, argv, settings, &operands, status))
        return false;
    if (settings->threads == 0)
        settings->threads = number_min(machine_cores(), MAX_THREADS);
    if (settings->max_memory == 0)
        settings->max_memory = machine_default_world_bytes();
    if (settings->site_memory == 0)
        settings->site_memory = machine_default_world_bytes() / 2;
    if (settings->sandbox_total_memory == 0)
        settings->sandbox_total_memory = machine_default_world_bytes() / 4;
    if (settings->site_threads == 0)
        settings->site_threads = number_max(settings->threads / 2, 1);
    settings->site_threads = number_min(settings->site_threads, settings->threads);
    bool limits_addresses = settings->cell_rate && settings->endpoint.max_per_address;
    if (settings->boards_per_address == ABSENT)
        settings->boards_per_address = limits_addresses ? DEFAULT_BOARDS_PER_ADDRESS : 0;
    if (settings->sandboxes_per_address == ABSENT)
        settings->sandboxes_per_address = limits_addresses ? DEFAULT_SANDBOXES_PER_ADDRESS : 0;
    return true;
}
