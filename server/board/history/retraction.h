// The planners of `retract` and `reinstate`: which edits they mean, and whether those are the
// sender's to change.
#pragma once

#include "board/history/plan.h"

// Runs of retracted edits that can still be reinstated. Each is a gap in the line, which is stored
// whole with every change to it.
#define MAX_RETRACTED_RUNS 2048

Planner plan_retract, plan_reinstate;
