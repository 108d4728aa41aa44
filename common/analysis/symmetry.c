// The turns and reflections that leave a rule as it is.
#include "analysis/symmetry.h"

#include <stdlib.h>

// Whether it takes the neighbours on to each other, and each arrangement to one of the same fate.
static bool keeps_rule(Symmetry symmetry, const Rule *rule) {
    unsigned square = neighborhood_mask(rule->neighborhood) | NEIGHBORHOOD_CENTER;
    unsigned moved_bits[9] = {0};
    unsigned covered = 0;
    for (int bit = 0; bit < 9; bit++) {
        Point to = symmetry_apply(symmetry, (Point){bit % 3 - 1, bit / 3 - 1});
        if (square >> bit & 1 && llabs(to.x) <= 1 && llabs(to.y) <= 1)
            covered |= moved_bits[bit] = 1U << (3 * (to.y + 1) + to.x + 1);
    }
    for (unsigned cells = 0; cells < NEIGHBORHOOD_COUNT && covered == square; cells++) {
        unsigned moved = 0;
        for (int bit = 0; bit < 9; bit++)
            moved |= cells >> bit & 1 ? moved_bits[bit] : 0;
        if (rule->next[moved] != rule->next[cells])
            return false;
    }
    return covered == square;
}

// Those of squares and of hexagons are all among the 81 with entries of -1, 0 and 1.
Symmetries symmetries_of_rule(const Rule *rule) {
    Symmetries found = {0};
    for (int i = 0; i < 81; i++) {
        Symmetry symmetry = {i % 3 - 1, i / 3 % 3 - 1, i / 9 % 3 - 1, i / 27 - 1};
        if (keeps_rule(symmetry, rule))
            found.each[found.count++] = symmetry;
    }
    return found;
}
