// One analysis under way: its rule and boundaries, and the account of its budget. All work on
// worlds goes through here, so that it is charged.
//
// Memory is parted into sixteen shares beforehand. A world of the whole pattern gets a few, of
// which there are two at a time. Other worlds and tables get one or two, and lists of cells the
// rest.
#pragma once

#include "analysis/budget.h"
#include "analysis/cell_list.h"
#include "pattern/pattern.h"
#include "rule/topology.h"

enum {
    PATTERN_SHARES = 3
};

typedef struct Analysis {
    Rule rule;
    Topology topology;
    Boundaries boundaries;
    AnalysisBudget budget;
    size_t max_cells;   // of a list
    size_t share_bytes; // of memory
    int64_t effort;     // spent so far
    int64_t asked_at;   // the effort when the callback was last asked
    // Effort or time, once it has run out. Generations and memory end only the attempt at hand.
    AnalysisLimit limit;
} Analysis;

Analysis analysis_make(const Pattern *pattern, const AnalysisBudget *budget);

// Whether there are any edges: of a grid, an arena or a wall. "On the grid" means among all those.
bool analysis_has_edges(const Analysis *analysis);
// Whether the area is all within the grid and the arena, and on one side of every wall.
bool analysis_is_clear(const Analysis *analysis, Rect area);
// Whether no wall stands between the two.
bool analysis_can_see(const Analysis *analysis, Point cell, Point neighbor);

// False once the budget is spent.
bool analysis_spend(Analysis *analysis, int64_t effort);
// The limit to blame when something has failed.
AnalysisLimit analysis_blame(const Analysis *analysis);

// 1 in an odd generation of a rule that alternates, and otherwise 0.
int analysis_parity(const Analysis *analysis, int64_t generation);

// Each of the rest fails, with false or NULL, for want of memory or if the budget is spent.

// The pattern's own world.
World *analysis_load_pattern(Analysis *analysis, const Pattern *pattern);
// An empty world for experiments, on the rule's grid or on the open one. It never fails.
World *analysis_create_world(const Analysis *analysis, bool on_grid, int shares);
// Replaces the world's cells with these, moved, as they are in that generation. The world's own
// generation gets only the same parity.
bool analysis_write(Analysis *analysis, World *world, const CellList *cells, Point offset,
                    int64_t generation);
bool analysis_read(Analysis *analysis, World *world, CellList *cells);
// The charge covers asking for the population and the bounds after each generation.
bool analysis_step(Analysis *analysis, World *world, int64_t generations);
