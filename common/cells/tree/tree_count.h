// Counts and bounds of a tree, at a cost that follows its different squares. A count that would
// pass INT64_MAX stays there. Nothing here changes the forest.
#pragma once

#include "cells/tree/memo.h"
#include "cells/tree/tree.h"

typedef enum Unit {
    UNIT_CELLS,
    UNIT_CHUNKS, // that have a live cell; one counts if any of its square lies in the area
} Unit;

// `totals` remembers whole nodes from one call to the next, for as long as ids stay the same.
int64_t tree_count(Tree tree, Memo *totals, Unit unit, Rect area);
int64_t square_count(const Forest *forest, Memo *totals, Unit unit, Square square);
void tree_count_colors(Tree tree, Memo *totals, int64_t counts[COLOR_COUNT]);

// Around the live cells; {0} if there are none.
Rect tree_bounds(Tree tree);
