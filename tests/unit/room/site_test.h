// What the tests of many boards have in common.
#pragma once

#include "room_test.h"

#include <ftw.h>

#define DAY_NS (86400 * SECOND_NS)
#define GLIDER ",'pattern':'bo$2bo$3o!'"

// The server's defaults, in a new data folder.
static inline RigConfig site_defaults(void) {
    RigConfig config = rig_defaults();
    const char *parent = getenv("TMPDIR");
    char *folder;
    assert_true(asprintf(&folder, "%s/lifeboard-site-XXXXXX", parent ? parent : "/tmp") > 0);
    config.board.folder = mkdtemp(folder);
    config.site = (SiteConfig){
        .creators = ROLE_EDITOR,
        .boards = {{1000, 250, 64 * MIB, 2 * GIB, 64 * MIB, 4 * GIB, 900000}, 300000},
        .sandboxes = {{500, 100, 32 * MIB, 512 * MIB, 16 * MIB, 512 * MIB, 600000}, 600000},
        .max_loaded = 1000,
        .interval_ms = 250,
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

// Returns the ack, which has `board` and `token`.
static inline const cJSON *make_sandbox(Client *maker, const char *fields) {
    const cJSON *ack = client_ask(maker, "'type':'create_board','sandbox':true%s", fields);
    assert_acked(ack);
    return ack;
}

// As the owner of what that ack made.
static inline Client *enter(Rig *rig, const cJSON *ack) {
    return visit(rig, json_text(ack, "board"), json_text(ack, "token"));
}

static inline const char *export_of(Client *client) {
    return json_text(client_ask(client, "'type':'export'"), "pattern");
}

// Under this rule a few cells fill the plane at the speed of light.
#define EXPLOSION ",'rule':'B1/S012345678','pattern':'o!'"

static inline void run_until_stopped(Client *owner) {
    assert_acked(client_ask(owner, "'type':'speed','interval_ms':10,'generations_per_tick':16"));
    assert_acked(client_ask(owner, "'type':'start'"));
    for (int i = 0; i < 1000 && is_true(status_of(owner), "running"); i++)
        rig_run(owner->rig, 10 * MILLISECOND_NS);
}

// Returns the refusal.
static inline const cJSON *save_until_refused(Client *owner) {
    assert_acked(client_ask(owner, "'type':'fill','x':0,'y':0,'w':1200,'h':1200"));
    for (int i = 0;; i++) {
        assert_true(i < 20);
        const cJSON *reply = client_ask(owner, "'type':'toggle','x':0,'y':0");
        if (strcmp(outcome_of(reply), "ack") == 0)
            reply = client_ask(owner, "'type':'save','name':'s%d'", i);
        rig_run(owner->rig, 1100 * MILLISECOND_NS);
        if (strcmp(outcome_of(reply), "ack") != 0)
            return reply;
    }
}

static inline bool has_heard(const Client *client, const char *text) {
    char *all = cJSON_PrintUnformatted(client->messages);
    bool found = strstr(all, text);
    free(all);
    return found;
}
