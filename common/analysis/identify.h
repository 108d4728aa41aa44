// Says what a pattern is, and counts its objects. docs/identify.md defines each verdict.
//
// Each function reads the pattern's cells, rule, boundaries and generation, changes nothing, and
// may run on any thread. A spent budget is no failure: the result says what was learnt by then.
// They fail with ERROR_TOO_LARGE if the budget does not cover a first look at the cells, and then
// leave a {0} result. Cells outside the rule's grid or the arena are left out.
#pragma once

#include "analysis/report.h"
#include "pattern/pattern.h"

// An empty pattern dies at 0.
bool identify_pattern(const Pattern *pattern, const AnalysisBudget *budget, Identity *identity,
                      Error *error);

enum {
    // How far around a cell identify_object_at() should be given the cells.
    IDENTIFY_SURROUNDINGS = 128
};

// Identifies only the object that has this cell, or one near it. If there is none it is
// ERROR_NOT_FOUND.
bool identify_object_at(const Pattern *surroundings, Point cell, const AnalysisBudget *budget,
                        Identity *identity, Error *error);

// Counts the objects that are there now, or with `settle` those that they settle into.
bool identify_census(const Pattern *pattern, bool settle, const AnalysisBudget *budget,
                     ObjectCensus *census, Error *error);
