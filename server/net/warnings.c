// Warnings that any visitor can cause.
#include "net/warnings.h"

#include "base/memory.h"
#include "system/limits.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define WARNING_RATE ((Rate){.per_second = 0.1, .burst = 10})

struct Warnings {
    Log log;
    Clock clock;
    Bucket allowance;
};

Warnings *warnings_create(Log log, Clock clock) {
    Warnings *warnings = memory_alloc(sizeof *warnings);
    *warnings = (Warnings){.log = log, .clock = clock};
    return warnings;
}

void warnings_destroy(Warnings *warnings) {
    free(warnings);
}

void warnings_write(Warnings *warnings, const char *format, ...) {
    if (!bucket_take(&warnings->allowance, WARNING_RATE, 1, clock_now_ns(&warnings->clock)))
        return;
    char text[KIB];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    log_write(&warnings->log, LOG_LEVEL_WARNING, "%s", text);
}
