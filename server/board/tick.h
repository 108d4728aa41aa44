// The tick. Each is due a whole interval after the last was due, so lateness never adds up. Those
// that are missed altogether are dropped, so there is never a backlog either.
#pragma once

#include "board/pace.h"
#include "board/parts.h"

typedef struct Tick Tick;

Tick *tick_create(const Parts *parts);
void tick_destroy(Tick *tick);

// Starts counting from now.
void tick_restart(Tick *tick);
// After the status has been given another.
void tick_change_interval(Tick *tick, int64_t old_interval_ms);

// From now on it rests after each slice, so as to take no more than that share of a processor. With
// 0 it does not.
void tick_throttle(Tick *tick, double share);

// Does a slice of what is due, and returns when more is.
int64_t tick_work(Tick *tick);
// Advances the game by a slice, for the tick or a `step`. At a limit it stops the board, and says
// why. A running board with an arena waits instead for memory that other boards have taken.
Advance tick_advance(Tick *tick, int64_t generations);
void tick_stop_at_limit(Tick *tick, const char *reason);

// Whether the tick or a task is carrying the world forward.
bool tick_is_stepping(const Tick *tick);
// Whether the board is running with no time to spare between ticks.
bool tick_overruns(const Tick *tick);
// Whether work of that length, begun now, would cut into a tick or make the next one late.
bool tick_would_be_delayed(const Tick *tick, int64_t now_ns, int64_t work_ns);
// Whether this is as good a moment as any to hold the world. If not, the next tick ends in one.
bool tick_leaves_room(const Tick *tick);
