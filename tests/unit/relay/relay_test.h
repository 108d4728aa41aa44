// What the tests of relays have in common.
#pragma once

#include "unit/room/site_test.h"

// The server's own gateway, in place of a relay's index.
#define AT_SERVER (-1)

static inline RigConfig with_relays(RigConfig config) {
    config.relay_count = 2;
    return config;
}

// The rig, whose next clients and queries go to that relay.
static inline Rig *at(Rig *rig, int relay) {
    rig->entrance = relay == AT_SERVER ? rig->gateway : rig->relays[relay].gateway;
    return rig;
}

static inline void set_paused(Rig *rig, int relay, bool is_paused) {
    wire_faults(rig->wire)->is_paused[relay + 1] = is_paused;
}

static inline void set_cut_off(Rig *rig, int relay, bool is_cut_off) {
    wire_faults(rig->wire)->is_cut_off[relay + 1] = is_cut_off;
}

// That the relay, or the server, has put on the wire.
static inline size_t sent_bytes(const Rig *rig, int relay) {
    return wire_sent_bytes(rig->wire, (uint64_t)relay + 1);
}

static inline Client *watch_at(Rig *rig, int relay) {
    Client *viewer = rig_guest(at(rig, relay));
    assert_acked(client_ask(viewer, PAN_PACKED));
    return viewer;
}

static inline const char *health_of(Rig *rig, int relay) {
    return rig_fetch(at(rig, relay), query_from(rig_address(1), QUERY_HEALTH), NULL);
}
