// Fair play: the owner's rules for edits. They are the budget of cells, the largest edit and the
// protection of colours, and all go by an edit's impact.
#pragma once

#include "board/edit/edit.h"
#include "board/edit/impact.h"
#include "board/parts.h"

// Whether the sender must leave other colours alone.
bool fairness_protects_from(const Parts *parts, const Command *command);

// Adds what the writes would do in that world, unless no rule binds the sender.
void fairness_measure(const Parts *parts, const Command *command, WriteReader writes, World *world,
                      Impact *impact);
// Fails with ERROR_FORBIDDEN, ERROR_TOO_LARGE or ERROR_RATE_LIMITED.
bool fairness_check(const Parts *parts, const Command *command, const Impact *impact, Error *error);
// Whether they may remove cells of those colours, of which each is a bit.
bool fairness_check_colors(const Parts *parts, const Command *command, unsigned colors,
                           Error *error);
// For an operator's `rewind` or `restore`, which would take back everyone's cells.
bool fairness_check_going_back(const Parts *parts, const Command *command, Error *error);
// Warns if the edit has spared cells of other colours, and fails if it found no others.
bool fairness_check_spared(Command *command, const Edit *edit, Error *error);

// Returns the cells that it took of their budget, and tells the command's result what is left.
int64_t fairness_charge(const Parts *parts, Command *command, const Impact *impact);
void fairness_refund(const Parts *parts, const Command *command, int64_t cells);

Handler handle_budget;
