// Finds where a tree differs from an earlier one.
#pragma once

#include "cells/tree/memo.h"
#include "cells/tree/tree.h"

// A live cell of a tree that has one: amid the most cells that have changed, or else amid the most.
Point change_find_cell(Tree tree, Tree before, Memo *totals);
