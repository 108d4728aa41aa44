// The tile engine: steps one generation at a time, at a cost that follows how much changes.
#pragma once

#include "life/engine.h"
#include "life/kernel/kernel.h"
#include "life/meter.h"

// These two borrow the boundaries.
Engine *tile_engine_create(Kernel kernel, int threads, ThreadLender lender, const Rule *rule,
                           const Boundaries *boundaries, int64_t generation);
void tile_engine_set_boundaries(Engine *engine, const Boundaries *boundaries);

// It also ends, as STEP_DONE, once the meter has reached `until_effort`.
StepResult tile_engine_step(Engine *engine, int64_t generations, size_t max_bytes,
                            EffortMeter *meter, double until_effort);
// The effort that its next generation will take.
double tile_engine_effort(const Engine *engine);
// About how many chunks have a live cell.
double tile_engine_estimate_chunks(const Engine *engine);

// About what so many chunks take as tiles.
double tile_engine_estimate_bytes(int64_t chunks, int states, bool mixed);
// The most that an engine can take if its cells keep to the area.
double tile_engine_most_bytes(Rect area, int states);
