// Random rules of each family, and random grids, for the engine's tests.
#pragma once

#include "base/random.h"
#include "rule/rule.h"

typedef Rule RuleMaker(Random *random);

// These are on the open grid.
RuleMaker random_life;      // always B3/S23
RuleMaker random_life_like; // these two with eight neighbours and no B0
RuleMaker random_isotropic;
RuleMaker random_narrow;      // hexagonal or von Neumann, by counts
RuleMaker random_map;         // of any neighbourhood
RuleMaker random_b0;          // any of the above, with B0
RuleMaker random_generations; // any of them but B0, with more states
RuleMaker random_family;      // any of them

// Of any kind but the open one, and often tiny or with an edge near that of a tile.
Grid random_grid(Random *random);
