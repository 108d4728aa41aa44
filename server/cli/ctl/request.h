// Turns a `ctl` command line into a request, by the command's synopsis.
#pragma once

#include "cli/ctl/commands.h"
#include "cli/ctl/options.h"
#include "cli/ctl/reply.h"

// `operands` begins with the command's name. On failure it is NULL, and the error is
// ERROR_BAD_REQUEST for wrong usage.
cJSON *ctl_request_create(const CtlCommand *command, const CtlSettings *settings,
                          const Operands *operands, const char *id, Error *error);
