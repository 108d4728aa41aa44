// Describes a periodic object from its phases.
#pragma once

#include "analysis/analysis.h"
#include "analysis/report.h"
#include "analysis/symmetry.h"

// All but its apgcode and its name. `populations` has one for each phase.
Species species_make(const Rule *rule, int64_t period, Point shift, const int64_t *populations);
Species species_copy(const Species *species);

// What is the same in every phase and orientation of an object.
typedef struct Canon {
    uint64_t hash; // from the phases with `hashed_count` cells
    size_t hashed_count;
    CellList smallest; // a phase with the fewest cells
    int parity;        // of that phase
} Canon;

// Runs the world, which holds the object, for one period. It adds the apgcode and the name to the
// species, and fills in the canon. False for want of memory or budget, and then it does neither.
bool species_study(Analysis *analysis, const Symmetries *symmetries, World *world, Species *species,
                   Canon *canon);
