// Prints the server's replies for a person.
#pragma once

#include "cli/ctl/commands.h"
#include "cli/ctl/reply.h"
#include "net/url.h"

// `status` is the newest status message, and `page` the URL that links are made from.
void ctl_output_print(const CtlCommand *command, const cJSON *ack, const cJSON *status,
                      const Url *page, bool is_preview);
void ctl_output_print_json(const cJSON *message);
void ctl_output_print_link(const Url *page, const char *token);
