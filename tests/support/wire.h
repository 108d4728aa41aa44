// A wire: a bus in memory between one server and its relays, which loses, repeats and delays
// packets by a seed.
#pragma once

#include "link/bus.h"
#include "system/clock.h"

#include <stdbool.h>

enum {
    MAX_RIG_RELAYS = 4
};

typedef struct Wire Wire;

// A test may change these at any time.
typedef struct WireFaults {
    int loss_percent, repeat_percent;
    int64_t max_delay_ns; // each packet has its own, so some overtake others
    // By address. One that is cut off loses all that it sends and is sent; one that is paused gets
    // it later.
    bool is_cut_off[1 + MAX_RIG_RELAYS], is_paused[1 + MAX_RIG_RELAYS];
    int64_t bytes_per_second[1 + MAX_RIG_RELAYS]; // that it can be sent; 0 for no limit
    // May change each packet, as no real bus does.
    void (*garble)(void *garbler, Buffer *packet);
    void *garbler;
} WireFaults;

Wire *wire_create(Clock clock, uint64_t seed);
void wire_destroy(Wire *wire);
WireFaults *wire_faults(Wire *wire);
// The server's address is 0, and the relays' are from 1.
Bus wire_bus(Wire *wire, uint64_t address);
// When the next packet arrives at an end that is not paused.
int64_t wire_deadline_ns(const Wire *wire);
// Of all packets that this end has sent.
size_t wire_sent_bytes(const Wire *wire, uint64_t address);
