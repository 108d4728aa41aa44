// How a command ends.
#pragma once

#include "base/error.h"

typedef enum ExitStatus {
    EXIT_STATUS_DONE = 0,
    EXIT_STATUS_FAILED = 1,
    EXIT_STATUS_USAGE = 2,
} ExitStatus;

// Prints the error as one line on standard error, and returns EXIT_STATUS_FAILED.
ExitStatus exit_failed(const Error *error);

// Likewise for EXIT_STATUS_USAGE, pointing to the help of `command`, which may be NULL.
ExitStatus exit_usage(const char *command, const Error *error);
