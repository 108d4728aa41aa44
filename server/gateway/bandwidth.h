// Sharing the bandwidth fairly.
//
// Whatever a client is sent is a debt, and the bandwidth pays all debts off at one pace. A client
// may be sent more while it owes little. So each gets what it needs, up to a level that is the same
// for all; nobody waits behind a heavier client; and what the idle leave goes to the rest.
//
// A client that gives way has its debt paid at a quarter of that pace while others owe anything.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Bandwidth Bandwidth;

// A client's handle, which stays in one place from joining to leaving.
typedef struct Share {
    void *owner;
    size_t balance;
} Share;

// 0 is no limit.
Bandwidth *bandwidth_create(size_t bytes_per_second);
void bandwidth_destroy(Bandwidth *bandwidth);
void bandwidth_join(Bandwidth *bandwidth, Share *share, void *owner);
// Returns the bytes that it still owed, if those were enough to hold it back; else 0.
double bandwidth_leave(Bandwidth *bandwidth, Share *share);

void bandwidth_set_giving_way(Bandwidth *bandwidth, const Share *share, bool gives_way);

// Whether the client may be sent more now. If not, bandwidth_wake_waiting() will tell when.
bool bandwidth_ask(Bandwidth *bandwidth, const Share *share, int64_t now_ns);
bool bandwidth_holds_back(const Bandwidth *bandwidth, const Share *share);

// For one write.
void bandwidth_charge(Bandwidth *bandwidth, const Share *share, double bytes, int64_t now_ns);
// For work that is no one client's.
void bandwidth_charge_all(Bandwidth *bandwidth, double bytes);

// Calls `wake` with the owner of each share that need wait no longer.
void bandwidth_wake_waiting(Bandwidth *bandwidth, int64_t now_ns, void (*wake)(void *owner));
// When that is next worth calling.
int64_t bandwidth_deadline_ns(const Bandwidth *bandwidth);
