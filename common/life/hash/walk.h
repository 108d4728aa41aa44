// HashLife: finds what the middle of a square comes to, from the futures of smaller squares, and
// remembers each answer. A walk is one thread's way through that.
#pragma once

#include "cells/tree/forest.h"
#include "life/kernel/kernel.h"

enum {
    WALK_NODES_PER_CHECK = 4096 // of one kind, that it can make before it halts
};

// A branch keeps the future that is furthest off. Nearer ones are kept aside, as these.
typedef struct NearFuture {
    NodeId node;
    int32_t stride;
    NodeId future;
} NearFuture;

#define NEAR_LAYOUT ((Layout){offsetof(NearFuture, future), sizeof(NearFuture)})

typedef struct Pins {
    NodeId *nodes;
    size_t count, capacity;
} Pins;

typedef struct Walk {
    Forest *forest;
    Interner *near_futures;
    const Circuit *circuit;
    KernelLeap *kernel;
    int stride;
    bool is_backward; // it takes each square's parts from the last to the first
    // Asked from time to time, with the effort since the last.
    bool (*should_halt)(void *context, int effort);
    void *context;
    Pins *pins; // gains what it had in hand when it halted

    int effort; // not yet reported
    bool is_halted;
} Walk;

// The middle of a branch, one level down, 2^stride generations on. The stride is at most level - 2.
// It returns NODE_UNKNOWN if it halted.
NodeId walk_find_future(Walk *walk, NodeId node, int level);
