// Counts the objects of a parting by species.
#pragma once

#include "analysis/parting.h"

// `population` is that of the generation which the objects' places are from.
ObjectCensus object_census_make(const Analysis *analysis, const Parting *parting,
                                int64_t population);
