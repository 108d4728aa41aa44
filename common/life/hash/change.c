// Finds where a tree differs from an earlier one, by taking the best quarter again and again.
#include "life/hash/change.h"

#include "cells/tree/tree_count.h"
#include "cells/tree/tree_read.h"

Point change_find_cell(Tree tree, Tree before, Memo *totals) {
    const Forest *forest = tree.forest;
    Square square = tree_square(tree_pad(tree, before.level));
    NodeId earlier = tree_pad(before, square.level).root;
    while (square.level > LEAF_LEVEL) {
        Quarters was = forest_quarters(forest, earlier);
        int best = 0;
        uint64_t best_score = 0;
        for (int i = 0; i < QUARTER_COUNT; i++) {
            Square quarter = square_quarter(forest, square, i);
            uint64_t score = (uint64_t)(quarter.node && quarter.node != was[i]) << 63 |
                             (uint64_t)square_count(forest, totals, UNIT_CELLS, quarter);
            if (score > best_score) {
                best = i;
                best_score = score;
            }
        }
        square = square_quarter(forest, square, best);
        earlier = was[best];
    }
    return square_first_cell(forest, square);
}
