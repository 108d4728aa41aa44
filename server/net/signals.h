// SIGINT and SIGTERM as a descriptor, which a loop can poll.
#pragma once

#include "base/error.h"

// Blocks both in the calling thread and in those that it starts, and ignores SIGPIPE. Returns the
// descriptor, or -1.
int signals_open(Error *error);
// Returns a signal that has come, or 0. It does not wait.
int signals_take(int descriptor);
// Gives the signals their usual effect again.
void signals_restore(void);
