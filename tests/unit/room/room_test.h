// What the room's tests have in common.
#pragma once

#include "support/test.h"

#include "base/memory.h"
#include "support/rig.h"
#include "system/limits.h"

#include <inttypes.h>
#include <stdlib.h>

#define assert_outcome(reply, expected) assert_string_equal(outcome_of(reply), expected)
#define assert_acked(reply) assert_outcome(reply, "ack")

#define PAN_CELLS "'type':'pan','x':0,'y':0,'w':64,'h':64"
#define PAN_PACKED PAN_CELLS ",'encoding':'packed'"

static inline const cJSON *field_of(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static inline Query query_from(Address address, QueryKind kind) {
    return (Query){.kind = kind, .address = address, .size = ABSENT};
}

// Of the server and its relays together.
static inline int64_t metric_of(Rig *rig, const char *name) {
    Buffer text = {0};
    Buffer line = {0};
    metrics_write_site(site_stats(rig->site), room_stats(rig->room), &text);
    gateway_write_metrics(rig->gateway, &text);
    if (rig->origin)
        origin_write_metrics(rig->origin, &text);
    for (size_t i = 0; i < rig->relay_count; i++)
        gateway_write_metrics(rig->relays[i].gateway, &text);
    buffer_printf(&line, "\nlifeboard_%s ", name);
    assert_contains(text.data, line.data);
    int64_t value = 0;
    for (const char *at = text.data; (at = strstr(at, line.data)); at += line.length)
        value += strtoll(at + line.length, NULL, 10);
    buffer_free(&text);
    buffer_free(&line);
    return value;
}

// A running soup from (0,0).
static inline void start_soup(Client *admin, int side, int interval_ms) {
    assert_acked(client_ask(admin, "'type':'fill','x':0,'y':0,'w':%d,'h':%d", side, side));
    assert_acked(client_ask(admin, "'type':'speed','interval_ms':%d", interval_ms));
    assert_acked(client_ask(admin, "'type':'start'"));
}

// Changes wait behind it until a stop.
static inline void begin_endless_step(Client *admin) {
    assert_acked(
        client_ask(admin, "'type':'rule','rule':'B3/S23:T2000,2000'")); // which is never hashed
    assert_acked(client_ask(admin, "'type':'paste','pattern':'bo$2bo$3o!','x':0,'y':0"));
    client_send(admin, "'type':'step','generations':1e15");
}

static inline Client *add_viewer(Rig *rig, int side, const char *more_fields) {
    Client *viewer = rig_guest(rig);
    viewer->ignores_messages = true;
    client_send(viewer, "'type':'pan','x':0,'y':0,'w':%d,'h':%d%s", side, side, more_fields);
    return viewer;
}

static inline void reset_counts(Rig *rig) {
    for (size_t i = 0; i < rig->client_count; i++) {
        rig->clients[i]->message_count = 0;
        rig->clients[i]->received_bytes = 0;
    }
}

static inline void start_blinker_grid(Client *admin, int across, int spacing, int interval_ms) {
    Buffer rle = {0};
    for (int i = 0; i < across * across; i++) {
        if ((i + 1) % across)
            buffer_printf(&rle, "3o%db", spacing - 3);
        else
            buffer_printf(&rle, "3o%d$", spacing);
    }
    assert_acked(client_ask(admin, "'type':'paste','x':9,'y':9,'pattern':'%s!'", rle.data));
    assert_acked(client_ask(admin, "'type':'speed','interval_ms':%d", interval_ms));
    assert_acked(client_ask(admin, "'type':'start'"));
    buffer_free(&rle);
}

// A blinker in each chunk of a square, which makes every frame costly.
static inline void start_blinkers(Client *admin, int chunks_across) {
    start_blinker_grid(admin, chunks_across, CHUNK_SIDE, 100);
}
