// The turns and reflections that leave a rule as it is.
#pragma once

#include "rule/rule.h"

enum {
    MAX_SYMMETRIES = 12 // of a hexagon
};

// Takes (x, y) to (xx * x + xy * y, yx * x + yy * y).
typedef struct Symmetry {
    int xx, xy, yx, yy;
} Symmetry;

typedef struct Symmetries {
    Symmetry each[MAX_SYMMETRIES];
    int count;
} Symmetries;

// The grid makes no difference.
Symmetries symmetries_of_rule(const Rule *rule);

static inline Point symmetry_apply(Symmetry symmetry, Point at) {
    return (Point){symmetry.xx * at.x + symmetry.xy * at.y,
                   symmetry.yx * at.x + symmetry.yy * at.y};
}
