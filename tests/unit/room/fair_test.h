// What the tests of fair play have in common.
#pragma once

#include "site_test.h"

#define assert_refused(reply, code, words)                                                         \
    do {                                                                                           \
        const cJSON *refusal = (reply);                                                            \
        assert_outcome(refusal, code);                                                             \
        assert_contains(json_text(refusal, "message"), words);                                     \
    } while (0)

static inline void configure(Client *owner, const char *settings) {
    assert_acked(client_ask(owner, "'type':'configure',%s", settings));
}

static inline Client *in_color(Client *client, int color) {
    assert_acked(client_ask(client, "'type':'hello','color':%d", color));
    return client;
}

// With an editor's invite, so that they are no guest.
static inline Client *invite_editor(Client *owner) {
    const cJSON *invite = client_ask(owner, "'type':'invite','role':'editor'");
    return visit(owner->rig, NULL, json_text(invite, "token"));
}

// A row of cells to the right of (0, y).
static inline const cJSON *draw_row(Client *client, int y, int cells) {
    return client_ask(client, "'type':'paste','x':0,'y':%d,'pattern':'%do!'", y, cells);
}

static inline const cJSON *erase_all(Client *client) {
    return client_ask(client, "'type':'erase','x':-1e9,'y':-1e9,'w':2e9,'h':2e9");
}

// As an ack tells it.
static inline int64_t budget_in(const cJSON *ack) {
    assert_acked(ack);
    return json_integer(field_of(ack, "budget"), "cells");
}

static inline int64_t budget_of(Client *client) {
    return budget_in(client_ask(client, "'type':'budget'"));
}

static inline int64_t count_color(Client *client, int color) {
    const cJSON *colors = field_of(client_ask(client, "'type':'overview'"), "colors");
    return (int64_t)cJSON_GetArrayItem(colors, color)->valuedouble;
}

// A square of 2^level cells a side, each of whose 8x8 squares has one cell, at its top-left.
static inline const cJSON *paste_lattice(Client *client, int level, int x, int y) {
    Buffer text = {0};
    buffer_append_text(&text, "[M2]\\n*$\\n");
    for (int node = 1; node + 3 <= level; node++)
        buffer_printf(&text, "%d %d %d %d %d\\n", node + 3, node, node, node, node);
    const cJSON *reply =
        client_ask(client, "'type':'paste','x':%d,'y':%d,'pattern':'%s'", x, y, text.data);
    buffer_free(&text);
    return reply;
}
