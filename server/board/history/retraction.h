// The planners of `retract` and `reinstate`: which edits they mean, and whether those are the
// sender's to change.
#pragma once

#include "board/history/plan.h"

Planner plan_retract, plan_reinstate;
