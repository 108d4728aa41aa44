// A meter: adds up the effort of one call of a step, and asks its budget from time to time.
//
// Effort is counted from the work that is done, in units of about a nanosecond. It needs no clock,
// so the same steps make the same choices however busy the machine is.
#pragma once

#include "life/step.h"

#define MILLISECOND_EFFORT 1e6

typedef struct EffortMeter {
    const StepBudget *budget; // or NULL
    double effort;
    double asked_at;
    bool is_spent;
} EffortMeter;

static inline void meter_add(EffortMeter *meter, double effort) {
    meter->effort += effort;
    if (meter->budget && !meter->is_spent &&
        meter->effort - meter->asked_at >= MILLISECOND_EFFORT / 10) {
        meter->asked_at = meter->effort;
        meter->is_spent = meter->budget->is_spent(meter->budget->context);
    }
}
