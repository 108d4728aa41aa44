// The leaper: makes one leap at a time, within limits, on one thread or two.
#pragma once

#include "cells/tree/collector.h"
#include "cells/tree/tree.h"
#include "life/kernel/kernel.h"
#include "life/lender.h"
#include "life/meter.h"

typedef struct Leaper Leaper;

// The forest must outlive it. With a lender of {0} it stays on one thread.
Leaper *leaper_create(Forest *forest, KernelLeap *kernel, ThreadLender lender, const Rule *rule);
void leaper_destroy(Leaper *leaper);
// Without the forest's.
size_t leaper_memory_bytes(const Leaper *leaper);
// The caller must collect without futures.
void leaper_set_rule(Leaper *leaper, const Rule *rule);

// A leap halts at any of these, or when the meter's budget is spent.
typedef struct LeapLimits {
    EffortMeter *meter;
    double until_effort;
    size_t max_bytes; // of the forest and the leaper
} LeapLimits;

// The middle of the tree, one level down, 2^stride generations on. The stride is at most its level
// less 2. It returns NODE_UNKNOWN if it halted. What it had finished is remembered, so the same
// leap then soon comes to where it was.
NodeId leaper_leap(Leaper *leaper, Tree tree, int stride, LeapLimits limits);
// Whether the last leap ran into the memory limit.
bool leaper_is_full(const Leaper *leaper);
// Sends back the thread that it has borrowed.
void leaper_rest(Leaper *leaper);

// Around the sweep of a collection that keeps futures, these keep the work of a halted leap.
void leaper_mark(const Leaper *leaper, Collector *collector);
void leaper_forward(Leaper *leaper, const Collector *collector);
// For a collection that does not.
void leaper_forget(Leaper *leaper);
