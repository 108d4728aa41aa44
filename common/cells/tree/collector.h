// Collects a forest's garbage: nodes are marked, and the rest are dropped. Those that stay get new
// ids, so it runs only while nothing is under way.
#pragma once

#include "cells/tree/forest.h"

typedef struct Collector Collector;

// With `keeps_futures`, a marked branch keeps its future alive. Otherwise all are forgotten.
Collector *collector_create(Forest *forest, bool keeps_futures);
void collector_destroy(Collector *collector);

// Keeps the node and all below it.
void collector_mark(Collector *collector, NodeId node);
// Keeps more branches, the largest first, until about that much is marked. Theirs are the futures
// that would take longest to find again.
void collector_mark_largest(Collector *collector, size_t max_bytes);
void collector_sweep(Collector *collector);
// After the sweep: the node's new id, or NODE_UNKNOWN if it was dropped.
NodeId collector_forward(const Collector *collector, NodeId node);

// A whole collection, without futures. Returns the node's new id.
NodeId collector_keep_only(Forest *forest, NodeId node);
