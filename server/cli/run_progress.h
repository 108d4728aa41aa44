// Stepping a world while a line on the terminal shows how far it has come.
#pragma once

#include "life/world.h"
#include "system/clock.h"

#include <stdio.h>

// As world_advance(). The line appears only once the run has taken a while, and is wiped at the
// end. With a NULL `terminal` there is none. *stepping_ns leaves out the time that it takes.
StepResult progress_step(World *world, int64_t generations, const Clock *clock, FILE *terminal,
                         int64_t *stepping_ns);
