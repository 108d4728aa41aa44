// What is particular to making a sandbox: a private board in memory, which anyone may have.
#pragma once

#include "site/handler.h"

static inline bool command_makes_sandbox(const Command *command) {
    return command->request.type == REQUEST_CREATE_BOARD && command->request.sandbox;
}

// These two fail with the command's error set.

// Looks at the request as it arrives, and charges for it.
bool sandboxes_admit(const SiteParts *site, Command *command);
// At a limit, deletes the one that has had nobody there for longest.
bool sandboxes_make_room(const SiteParts *site, Command *command);

// Has the seed begin at generation 0, or at 1 if its cells mean something else at an even one.
void sandboxes_restart_clock(Seed *seed);
