// The planners of the requests that set a line aside.
#pragma once

#include "board/history/plan.h"

Planner plan_new_game, plan_restore, plan_season, plan_rewind, plan_revert;

// Whether the command's sender may restore the save.
bool save_is_open_to(const SaveInfo *save, const Command *command);
