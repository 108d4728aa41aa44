// Sharing the bandwidth fairly.
//
// Each client has an equal share that it may always use at once, so a light one never waits behind
// heavy ones. What the shares leave unused goes round the others, a fragment at a time. A turn is
// paid for when it is granted, at what the client's last one cost, and settled once it is used.
#pragma once

#include "base/bucket.h"

#include <stddef.h>
#include <sys/queue.h>

typedef enum Turn {
    TURN_NONE,
    TURN_FROM_SHARE,
    TURN_FROM_SURPLUS,
} Turn;

// Bytes and messages are limited each by itself. A message counts as BYTES_PER_MESSAGE in its own
// bucket, so that one rate serves both.
typedef struct Traffic {
    Bucket bytes, messages;
} Traffic;

// Starts as {0}, but for the owner.
typedef struct Share {
    void *owner;
    Traffic traffic;
    Turn turn;
    double last_cost;
    bool waiting;
    TAILQ_ENTRY(Share) link;
} Share;

typedef struct Bandwidth {
    Rate rate;
    Traffic traffic;
    size_t client_count;
    TAILQ_HEAD(, Share) waiting;
} Bandwidth;

void bandwidth_init(Bandwidth *bandwidth, size_t bytes_per_second);
void bandwidth_join(Bandwidth *bandwidth, Share *share, void *owner);
void bandwidth_leave(Bandwidth *bandwidth, Share *share);

// Whether the client has a turn now. If not, it waits in line.
bool bandwidth_ask(Bandwidth *bandwidth, Share *share, int64_t now_ns);
// Adds to the cost of its turn.
void bandwidth_pay(Bandwidth *bandwidth, Share *share, double cost, int64_t now_ns);
// Ends its turn.
void bandwidth_settle(Bandwidth *bandwidth, Share *share, double cost, int64_t now_ns);
// For what cannot wait for a turn, or is no one client's.
void bandwidth_charge(Bandwidth *bandwidth, double cost, int messages, int64_t now_ns);

// Gives the first in line a turn if there is room, and returns its owner; else NULL.
void *bandwidth_serve_next(Bandwidth *bandwidth, int64_t now_ns);
int64_t bandwidth_deadline_ns(const Bandwidth *bandwidth, int64_t now_ns);
