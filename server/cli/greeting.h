// What `serve` prints once it is ready: where it is, the admin link, and how to let friends in.
#pragma once

#include "cli/access.h"
#include "net/listener.h"

void greeting_print(const Access *access, const Listener *listener, const AdminToken *token);
// Only where it is, which is all that a relay has to say.
void greeting_print_address(const Access *access, const Listener *listener);
