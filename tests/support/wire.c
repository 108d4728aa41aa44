// Each end has the packets that are on their way to it, in the order of their arrival.
#include "support/wire.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/random.h"
#include "system/limits.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define MAX_PACKET_BYTES (16 * KIB)

typedef struct Flight {
    Buffer packet;
    int64_t arrival_ns;
} Flight;

typedef struct End {
    Wire *wire;
    uint64_t address;
    Flight *flights;
    size_t count, capacity, sent_bytes;
    int64_t free_ns; // when its line has carried all of them
} End;

struct Wire {
    Clock clock;
    uint64_t random;
    WireFaults faults;
    End ends[1 + MAX_RIG_RELAYS];
};

Wire *wire_create(Clock clock, uint64_t seed) {
    Wire *wire = memory_alloc(sizeof *wire);
    *wire = (Wire){.clock = clock, .random = seed};
    for (size_t i = 0; i < ARRAY_LENGTH(wire->ends); i++)
        wire->ends[i] = (End){.wire = wire, .address = i};
    return wire;
}

void wire_destroy(Wire *wire) {
    for (End *end = wire->ends; end < wire->ends + ARRAY_LENGTH(wire->ends); end++) {
        for (size_t i = 0; i < end->count; i++)
            buffer_free(&end->flights[i].packet);
        free(end->flights);
    }
    free(wire);
}

WireFaults *wire_faults(Wire *wire) {
    return &wire->faults;
}

static int64_t draw_below(Wire *wire, int64_t limit) {
    return (int64_t)(random_mix(++wire->random) % (uint64_t)limit);
}

static void add_flight(End *end, Buffer packet) {
    Wire *wire = end->wire;
    int64_t rate = wire->faults.bytes_per_second[end->address];
    end->free_ns = number_max(end->free_ns, clock_now_ns(&wire->clock)) +
                   (rate ? (int64_t)packet.length * SECOND_NS / rate : 0);
    Flight flight = {packet, end->free_ns + draw_below(wire, wire->faults.max_delay_ns + 1)};
    end->flights = memory_reserve(end->flights, &end->capacity, end->count + 1, sizeof flight);
    size_t at = end->count++;
    for (; at > 0 && end->flights[at - 1].arrival_ns > flight.arrival_ns; at--)
        end->flights[at] = end->flights[at - 1];
    end->flights[at] = flight;
}

static void send_packet(void *context, uint64_t to, Buffer packet) {
    End *from = context;
    Wire *wire = from->wire;
    const WireFaults *faults = &wire->faults;
    assert(packet.length <= MAX_PACKET_BYTES);
    from->sent_bytes += packet.length;
    if (faults->garble)
        faults->garble(faults->garbler, &packet);
    if (to > MAX_RIG_RELAYS || faults->is_cut_off[from->address] || faults->is_cut_off[to] ||
        draw_below(wire, 100) < faults->loss_percent) {
        buffer_free(&packet);
        return;
    }
    add_flight(&wire->ends[to], packet);
    if (draw_below(wire, 100) < faults->repeat_percent) {
        Buffer copy = {0};
        buffer_append(&copy, packet.data, packet.length);
        add_flight(&wire->ends[to], copy);
    }
}

static int64_t arrival_ns(const End *end) {
    return end->count && !end->wire->faults.is_paused[end->address] ? end->flights[0].arrival_ns
                                                                    : NEVER_NS;
}

static bool receive_packet(void *context, Buffer *packet) {
    End *end = context;
    if (arrival_ns(end) > clock_now_ns(&end->wire->clock))
        return false;
    *packet = end->flights[0].packet;
    memmove(end->flights, end->flights + 1, --end->count * sizeof(Flight));
    return true;
}

static size_t max_packet_bytes(void *context) {
    (void)context;
    return MAX_PACKET_BYTES;
}

Bus wire_bus(Wire *wire, uint64_t address) {
    return (Bus){&wire->ends[address], address, send_packet, receive_packet, max_packet_bytes};
}

int64_t wire_deadline_ns(const Wire *wire) {
    int64_t due_ns = NEVER_NS;
    for (size_t i = 0; i < ARRAY_LENGTH(wire->ends); i++)
        due_ns = number_min(due_ns, arrival_ns(&wire->ends[i]));
    return due_ns;
}

size_t wire_sent_bytes(const Wire *wire, uint64_t address) {
    return wire->ends[address].sent_bytes;
}
