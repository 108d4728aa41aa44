// The log: one line for each event, with its time and level.
#include "system/log.h"

#include "base/text.h"

#include <stdarg.h>
#include <time.h>

const char *const LOG_LEVEL_NAMES[] = {"debug", "info", "warning", "error", NULL};

void log_write(const Log *log, LogLevel level, const char *format, ...) {
    if (!log->stream || level < log->level)
        return;

    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    text_make_plain(message);

    char stamp[32];
    time_t now = time(NULL);
    struct tm utc;
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
    fprintf(log->stream, "%s %s %s%s%s%s\n", stamp, LOG_LEVEL_NAMES[level],
            log->board ? "board " : "", log->board ? log->board : "", log->board ? ": " : "",
            message);
    fflush(log->stream);
}
