// Turns a `ctl` command line into a request, by the command's synopsis.
#pragma once

#include "cli/ctl_commands.h"
#include "cli/ctl_options.h"
#include "protocol/client.h"

// `operands` begins with the command's name. On failure it is NULL, and the error is
// ERROR_BAD_REQUEST for wrong usage.
ClientValue *ctl_request_create(const CtlCommand *command, const CtlSettings *settings,
                                const Operands *operands, int64_t id, Error *error);
