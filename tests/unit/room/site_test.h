// What the tests of many boards have in common.
#pragma once

#include "room_test.h"

#include <ftw.h>

#define DAY_NS (86400 * SECOND_NS)

// The server's defaults, in a new data folder.
static inline RigConfig site_defaults(void) {
    RigConfig config = rig_defaults();
    const char *parent = getenv("TMPDIR");
    char *folder;
    assert_true(asprintf(&folder, "%s/lifeboard-site-XXXXXX", parent ? parent : "/tmp") > 0);
    config.board.folder = mkdtemp(folder);
    config.site = (SiteConfig){
        .creators = ROLE_EDITOR,
        .quotas = {1000, 64 * MIB, 2 * GIB, 64 * MIB, 4 * GIB, 900000},
        .max_loaded = 1000,
        .max_per_address = 250,
        .interval_ms = 250,
        .idle_ms = 300000,
        .unedited_days = 30,
    };
    return config;
}

static inline int remove_entry(const char *path, const struct stat *status, int kind,
                               struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

static inline void end_site(Rig *rig, RigConfig config) {
    rig_destroy(rig);
    assert_int_equal(nftw(config.board.folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
    free((void *)config.board.folder);
}

// At the main board for NULL. It waits for the board to wake.
static inline Client *visit_from(Rig *rig, const char *board, Address address) {
    rig->board = board;
    Client *client = rig_connect(rig, address);
    rig->board = NULL;
    for (int i = 0; i < 1000 && client->connection && !client->player; i++)
        rig_run(rig, MILLISECOND_NS);
    return client;
}

// From an address of its own. `token` may be NULL.
static inline Client *visit(Rig *rig, const char *board, const char *token) {
    Client *client = visit_from(rig, board, rig_address(1000 + (int)rig->client_count));
    if (token)
        assert_acked(client_ask(client, "'type':'auth','token':'%s'", token));
    return client;
}

// Returns the owner's token. `fields` are more of the request's, each after a comma.
static inline const char *make_board(Client *maker, const char *name, const char *fields) {
    const cJSON *ack = client_ask(maker, "'type':'create_board','name':'%s'%s", name, fields);
    assert_acked(ack);
    return json_text(ack, "token");
}

// What `boards` says of it to this client, or NULL.
static inline const cJSON *look_up(Client *client, const char *name) {
    const cJSON *ack = client_ask(client, "'type':'boards','names':['%s'],'pictures':true", name);
    assert_acked(ack);
    return field_of(ack, "boards")->child;
}

static inline bool is_true(const cJSON *object, const char *name) {
    return cJSON_IsTrue(field_of(object, name));
}

static inline const cJSON *status_of(const Client *client) {
    return client_find_last(client, "status");
}

static inline bool has_heard(const Client *client, const char *text) {
    char *all = cJSON_PrintUnformatted(client->messages);
    bool found = strstr(all, text);
    free(all);
    return found;
}
