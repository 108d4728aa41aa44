// Runs cells and sorts them into groups that have not affected each other.
//
// Each starting cell is a label, which passes to its descendants. Groups join when their cells
// touch, when they are neighbours of the same newborn, or when one would give a birth that the
// others prevent. So each group has run exactly as it would have alone.
#pragma once

#include "analysis/analysis.h"

typedef struct Tracker Tracker;

// NULL for want of memory or budget.
Tracker *tracker_create(Analysis *analysis, const CellList *cells, int64_t generation);
// Takes NULL too.
void tracker_destroy(Tracker *tracker);

// Each returns false for want of memory or budget, and the tracker is then of no more use.
bool tracker_step(Tracker *tracker);
// Joins the groups that prevent each other's births. Call it before asking for groups.
bool tracker_resolve(Tracker *tracker);

// The present cells, with their labels.
const CellList *tracker_cells(const Tracker *tracker);
// The least label in the label's group.
uint32_t tracker_group(Tracker *tracker, uint32_t label);
