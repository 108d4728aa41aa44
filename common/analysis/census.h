// Counts the objects of a parting by species.
#pragma once

#include "analysis/parting.h"

// Of the cells that were parted. It leaves the generation 0.
ObjectCensus object_census_make(const Cycles *cycles, const Parting *parting,
                                const CellList *cells);
