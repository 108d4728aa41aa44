// HashLife: finds what the middle of a square comes to, from the futures of smaller squares, and
// remembers each answer.
#pragma once

#include "cells/tree/collector.h"
#include "life/kernel/kernel.h"
#include "life/meter.h"

typedef struct Leaper Leaper;

// The forest must outlive it.
Leaper *leaper_create(Forest *forest, KernelLeap *kernel, const Rule *rule);
void leaper_destroy(Leaper *leaper);
// Without the forest's.
size_t leaper_memory_bytes(const Leaper *leaper);
// The caller must collect without futures.
void leaper_set_rule(Leaper *leaper, const Rule *rule);

// A leap halts at any of these, or when the meter's budget is spent.
typedef struct LeapLimits {
    Meter *meter;
    double until_effort;
    size_t max_bytes; // of the forest and the leaper
} LeapLimits;

// The middle of a branch, one level down, 2^stride generations on. The stride is at most level - 2.
// It returns NODE_UNKNOWN if it halted. What it had finished is remembered, so the same leap then
// soon comes to where it was.
NodeId leaper_leap(Leaper *leaper, NodeId node, int level, int stride, LeapLimits limits);
// Whether the last leap halted for want of memory.
bool leaper_is_full(const Leaper *leaper);

// Around the sweep of a collection that keeps futures, these keep the work of a halted leap.
void leaper_mark(const Leaper *leaper, Collector *collector);
void leaper_forward(Leaper *leaper, const Collector *collector);
// For a collection that does not.
void leaper_forget(Leaper *leaper);
