// What the tests of seasons have in common.
#pragma once

#include "site_test.h"

#define MINUTE_NS (60 * SECOND_NS)
#define HOUR_NS (60 * MINUTE_NS)
#define HOUR_MS (HOUR_NS / MILLISECOND_NS)

// Stops the server, and starts it again that much later.
static inline Rig *restart_after(Rig *rig, RigConfig config, int64_t downtime_ns) {
    config.start_ns = rig->now_ns + downtime_ns;
    rig_destroy(rig);
    return rig_create(config);
}

// Each number has a place of its own.
static inline void add_block(Client *client, int number) {
    assert_acked(client_ask(client, "'type':'paste','pattern':'2o$2o!','x':%d,'y':0", number * 4));
}

static inline int64_t population_of(Client *client) {
    assert_acked(client_ask(client, "'type':'sync'"));
    return json_integer(client_ask(client, "'type':'overview'"), "population");
}

static inline const cJSON *season_of(const Client *client) {
    return field_of(status_of(client), "season");
}

static inline int64_t season_number_of(const Client *client) {
    return json_integer(season_of(client), "number");
}

// Newest first.
static inline const cJSON *seasons_of(Client *client) {
    const cJSON *ack = client_ask(client, "'type':'seasons','limit':1000");
    assert_acked(ack);
    return field_of(ack, "seasons");
}

// Returns the archive's name.
static inline const char *end_season_of(Client *owner) {
    const cJSON *ack = client_ask(owner, "'type':'end_season'");
    assert_acked(ack);
    return json_text(ack, "board");
}

static inline int64_t count_boards(Rig *rig) {
    return (int64_t)site_stats(rig->site).boards.boards;
}
