// Prints the server's replies for a person.
#pragma once

#include "cli/ctl_commands.h"
#include "net/url.h"
#include "protocol/client.h"

// `status` is the newest status message, and `page` the URL that links are made from.
void ctl_output_print(const CtlCommand *command, const ClientValue *ack, const ClientValue *status,
                      const Url *page);
void ctl_output_print_json(const ClientValue *message);
void ctl_output_print_link(const Url *page, const char *token);
