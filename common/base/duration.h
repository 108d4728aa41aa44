// Times and durations are int64_t nanoseconds, on a monotonic clock unless a name says otherwise.
#pragma once

#include <stdint.h>

#define MILLISECOND_NS INT64_C(1000000)
#define SECOND_NS INT64_C(1000000000)

// As deadlines.
#define AT_ONCE_NS INT64_C(0)
#define NEVER_NS INT64_MAX
