// Warnings that any visitor can cause. They are rate-limited, so that nobody can flood the log.
#pragma once

#include "system/clock.h"
#include "system/log.h"

typedef struct Warnings Warnings;

Warnings *warnings_create(Log log, Clock clock);
void warnings_destroy(Warnings *warnings);

void warnings_write(Warnings *warnings, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
