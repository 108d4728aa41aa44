// The log: one line for each event, with its time and level.
#pragma once

#include <stdio.h>

typedef enum LogLevel {
    LOG_LEVEL_DEBUG,
    LOG_LEVEL_INFO,
    LOG_LEVEL_WARNING,
    LOG_LEVEL_ERROR,
} LogLevel;

// By level, and then NULL.
extern const char *const LOG_LEVEL_NAMES[];

// {0} writes nothing.
typedef struct Log {
    FILE *stream;
    LogLevel level;    // the lowest that is written
    const char *board; // that the lines are about, unless it is the main one
} Log;

// The level for what a board's owner can cause at will. Anyone can come to own a board other than
// the main one, which must not let them fill the log.
static inline LogLevel log_owners_level(const Log *log, LogLevel on_main_board) {
    return log->board ? LOG_LEVEL_DEBUG : on_main_board;
}

// Any thread may call it. Whatever the arguments hold, they come out as one line of plain text.
void log_write(const Log *log, LogLevel level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
