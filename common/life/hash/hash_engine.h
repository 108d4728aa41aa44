// The hash engine: holds the cells as a tree and leaps, at a cost that follows how much is new. It
// runs only what rule_suits_trees() allows.
#pragma once

#include "cells/tree/tree.h"
#include "life/engine.h"
#include "life/hash/strides.h"
#include "life/kernel/kernel.h"
#include "life/meter.h"

// With a lender of {0} it stays on one thread.
Engine *hash_engine_create(Kernel kernel, ThreadLender lender, const Rule *rule, int64_t max_number,
                           int first_stride);
// It collects garbage to stay below that.
void hash_engine_set_memory_limit(Engine *engine, size_t max_bytes);

// The generations that its next leap will take, of so many that are left.
int64_t hash_engine_next_leap(const Engine *engine, int64_t generations);
// Makes that leap, or works on it. It returns as STEP_DONE with no generations if it has chosen a
// shorter one, or the meter has reached `until_effort`.
StepResult hash_engine_leap(Engine *engine, int64_t generations, EffortMeter *meter,
                            double until_effort);

// Good until the engine is next written to or stepped.
Tree hash_engine_tree(const Engine *engine);
// Lays the cells over its own, unless that takes more than `max_bytes`. Returns what it took, or
// SIZE_MAX. With `is_trial` it only finds that out.
size_t hash_engine_paste(Engine *engine, const Quadtree *cells, int color, size_t max_bytes,
                         bool is_trial);
